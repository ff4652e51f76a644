package history

import (
	"fmt"
	"net/url"
	"strings"

	"botscent/probe"
	"botscent/report"
)

// Key says which runs are the same, so that one replaces the other.
type Key struct {
	Kind report.Kind `json:"kind"`
	// URL is as outputs show it, without credentials, query or fragment.
	URL string `json:"url"`
	// Query is from QueryOf.
	Query       string `json:"query,omitempty"`
	Credentials bool   `json:"credentials,omitempty"`
	// Name tells apart the sites of one list whose keys would be equal.
	Name string `json:"name,omitempty"`
}

// fileName is as in the first format for a key without a query.
func (k Key) fileName() string {
	return digest(fmt.Sprintf("%s\n%s\n%t\n%s", k.Kind, strings.TrimSuffix(k.URL+"?"+k.Query, "?"), k.Credentials, k.Name)) + ".json"
}

// QueryOf returns the parameters of a URL that name its content. A value that is more than a small number
// or a language could be a secret, so a digest stands for it.
func QueryOf(u *url.URL) string {
	const maxPlain, digits = len("pt-BR"), 8
	parameters := strings.Split(probe.ContentQuery(u), "&")
	for i, parameter := range parameters {
		if name, value, _ := strings.Cut(parameter, "="); len(value) > maxPlain {
			parameters[i] = name + "=~" + digest(value)[:digits]
		}
	}
	return strings.Join(parameters, "&")
}
