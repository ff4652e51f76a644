package probe

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Proxy is the proxy variables, read once so that the HTTP client and Chrome take the same route.
// Neither sends requests for loopback addresses through it.
type Proxy struct {
	HTTP, HTTPS *url.URL
	// Bypass holds the items of NO_PROXY.
	Bypass []string
}

// ProxyFromEnvironment reads HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case.
func ProxyFromEnvironment(getenv func(string) string) (Proxy, error) {
	var proxy Proxy
	var err error
	if proxy.HTTP, err = proxyVariable(getenv, "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"); err != nil {
		return Proxy{}, err
	}
	if proxy.HTTPS, err = proxyVariable(getenv, "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"); err != nil {
		return Proxy{}, err
	}
	proxy.Bypass = strings.FieldsFunc(cmp.Or(getenv("NO_PROXY"), getenv("no_proxy")), func(r rune) bool { return r == ',' || r == ' ' })
	return proxy, nil
}

func proxyVariable(getenv func(string) string, names ...string) (*url.URL, error) {
	for _, name := range names {
		value := strings.TrimSpace(getenv(name))
		if value == "" {
			continue
		}
		if !strings.Contains(value, "://") {
			value = "http://" + value
		}
		u, err := url.Parse(value)
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
			return nil, fmt.Errorf("%s is not a proxy's URL: set it to http://host:port, or unset it", name)
		}
		return u, nil
	}
	return nil, nil
}

// route returns the function that picks the proxy for a URL.
func (p Proxy) route() func(*url.URL) (*url.URL, error) {
	config := httpproxy.Config{NoProxy: strings.Join(p.Bypass, ",")}
	if p.HTTP != nil {
		config.HTTPProxy = p.HTTP.String()
	}
	if p.HTTPS != nil {
		config.HTTPSProxy = p.HTTPS.String()
	}
	choose := config.ProxyFunc()
	return func(u *url.URL) (*url.URL, error) {
		if IsLoopback(u.Hostname()) { // httpproxy does not know *.localhost, and Chrome does
			return nil, nil
		}
		return choose(u)
	}
}
