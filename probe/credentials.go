package probe

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/net/http/httpguts"
)

// Credentials are the headers that a person supplied, with the one origin that may see them.
type Credentials struct {
	Origin Origin
	Header http.Header
}

// CredentialsFor scopes headers to u's origin, and turns u's user and password into one more.
func CredentialsFor(u *url.URL, supplied http.Header) Credentials {
	header := http.Header{}
	for name, values := range supplied {
		header[name] = slices.Clone(values)
	}
	if u.User != nil {
		password, _ := u.User.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	return Credentials{OriginOf(u), header}
}

// For returns the headers to send to u: all of them or none.
func (c Credentials) For(u *url.URL) http.Header {
	if OriginOf(u) != c.Origin {
		return nil
	}
	return c.Header
}

// reservedHeaders would change what the check measures, or cannot be set in Chrome.
var reservedHeaders = []string{
	"User-Agent", "Sec-Fetch-Dest", "Accept-Encoding", "Host", "Connection", "Keep-Alive", "Upgrade",
	"Content-Length", "Transfer-Encoding", "Te", "Trailer", "Proxy-Authorization",
}

// CheckHeaderName refuses a name that cannot be sent. It does not repeat an invalid one, which may be a secret.
func CheckHeaderName(name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return errors.New("the header's name is not valid: use letters, digits and hyphens")
	}
	if name = http.CanonicalHeaderKey(name); slices.Contains(reservedHeaders, name) {
		return fmt.Errorf("the check sets %s itself: leave that header out", name)
	}
	return nil
}

// ValidHeaderValue reports whether a value can be sent as one header line.
func ValidHeaderValue(value string) bool { return httpguts.ValidHeaderFieldValue(value) }
