package history

import (
	"fmt"
	"net/url"
	"strings"

	"botscent/probe"
	"botscent/report"
)

// fileOf is as in the first format for a key without a query.
func fileOf(k report.Key) string {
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
