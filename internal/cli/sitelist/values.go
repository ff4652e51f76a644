package sitelist

import (
	"net/url"
	"strings"

	"botscent/internal/base/redact"
	"botscent/probe"
)

// undecodable stands for bytes that were not text.
const undecodable = "\uFFFD"

func checkText(line int, text string) error {
	switch {
	case len(text) > maxValue:
		return mistakef(line, "a value is longer than %d bytes; shorten it", maxValue)
	case strings.Contains(text, undecodable):
		return mistakef(line, "the line is not UTF-8 or UTF-16 text; save the list as UTF-8")
	default:
		return nil
	}
}

func (s *Site) setURL(line int, typed string) (err error) {
	s.typedURL = typed
	s.URL, err = parseURL(line, typed)
	return err
}

func parseURL(line int, typed string) (*url.URL, error) {
	address, err := probe.ParseURL(typed)
	switch {
	case err != nil && !readsAsAddress(typed):
		return nil, mistakef(line, "this is not a URL; give one such as https://example.com/")
	case err != nil:
		return nil, mistakef(line, "%s", redact.Clean(err.Error(), maxShownPath))
	case address.User != nil:
		return nil, mistakef(line, "the URL holds credentials, and secrets come only from variables; remove them and use header_env: {Authorization: VARIABLE}")
	default:
		return address, nil
	}
}

// readsAsAddress decides whether an error may repeat the scheme, host and path of what was typed.
func readsAsAddress(typed string) bool {
	if scheme, _, hasScheme := strings.Cut(typed, "://"); hasScheme {
		return len(scheme) <= len("https") || strings.HasPrefix(strings.ToLower(scheme), "htt")
	}
	address, err := url.Parse("//" + typed)
	return err == nil && !redact.LooksLikeToken(typed) && (strings.Contains(address.Hostname(), ".") || probe.IsLoopback(address.Hostname()))
}
