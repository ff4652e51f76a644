package probe

import (
	"net/url"
	"slices"
	"strings"
)

// Policy is one enforced Content Security Policy.
type Policy struct {
	Text string
	// InMarkup says that a meta tag has it, not a header.
	InMarkup bool
}

// Policies returns the enforced policies, from headers and meta tags.
func (r *Response) Policies() (policies []Policy) {
	for _, text := range members(r.Header.Values("Content-Security-Policy")) {
		policies = append(policies, Policy{Text: text})
	}
	for _, tag := range r.elements() {
		if tag.isHeader("Content-Security-Policy") {
			policies = append(policies, Policy{tag.Get("content"), true})
		}
	}
	return policies
}

// Directive returns the first of these directives that the policy has, and its words in lower case.
func (p Policy) Directive(names ...string) (name string, words []string) {
	for _, name := range names {
		for part := range strings.SplitSeq(strings.ToLower(p.Text), ";") {
			if words := strings.Fields(part); len(words) > 0 && words[0] == name {
				return name, words[1:]
			}
		}
	}
	return "", nil
}

// ScriptSources returns the directive that governs script tags, or "".
func (p Policy) ScriptSources() (directive string, sources []string) {
	return p.Directive("script-src-elem", "script-src", "default-src")
}

// Allows reports whether a tag without a nonce may load the script into the document.
func (p Policy) Allows(script, document *url.URL) bool {
	directive, sources := p.ScriptSources()
	return directive == "" || (!slices.Contains(sources, "'strict-dynamic'") &&
		slices.ContainsFunc(sources, func(source string) bool { return sourceMatches(source, script, document) }))
}

// sourceMatches follows "Does url match expression" of CSP Level 3.
func sourceMatches(source string, script, document *url.URL) bool {
	upgrades := func(scheme string) bool { return scheme == script.Scheme || scheme == "http" }
	switch {
	case source == "*":
		return true
	case source == "'self'":
		return OriginOf(script) == OriginOf(document)
	case strings.HasSuffix(source, ":"):
		return upgrades(strings.TrimSuffix(source, ":"))
	}
	scheme, rest, hasScheme := strings.Cut(source, "://")
	if !hasScheme {
		scheme, rest = document.Scheme, source
	}
	address, path, hasPath := strings.Cut(rest, "/")
	host, port, _ := strings.Cut(address, ":")
	suffix, isWild := strings.CutPrefix(host, "*")
	wanted := strings.ToLower(strings.TrimPrefix(script.Path, "/"))
	return upgrades(scheme) && (host == script.Hostname() || (isWild && strings.HasSuffix(script.Hostname(), suffix))) &&
		(port == "*" || port == script.Port() || (port != "" && strings.HasSuffix(string(OriginOf(script)), ":"+port))) &&
		(!hasPath || path == wanted || (strings.HasSuffix("/"+path, "/") && strings.HasPrefix(wanted, path)))
}

// SandboxStopsScripts reports whether a policy's sandbox lets no script run. Chrome reports no violation for it.
func (r *Response) SandboxStopsScripts() bool {
	return slices.ContainsFunc(members(r.Header.Values("Content-Security-Policy")), func(text string) bool {
		name, words := Policy{Text: text}.Directive("sandbox")
		return name != "" && !slices.Contains(words, "allow-scripts")
	})
}
