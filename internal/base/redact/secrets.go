package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	// minSecret spares values such as "1" or "en", which occur in any text by chance.
	minSecret = 8
	// Placeholder stands where a secret was.
	Placeholder = "(redacted)"
)

// Secrets is a set of values that no output may show. The zero value is an empty set.
type Secrets struct {
	spellings map[string]struct{}
	public    []string
}

// Allow names texts that outputs show anyway. A value added later that is part of one is no secret:
// a cookie that holds the site's own address must not blank that address.
func (s *Secrets) Allow(texts ...string) { s.public = append(s.public, texts...) }

// Add records values, also in the spellings that a URL or a JSON string gives them.
func (s *Secrets) Add(values ...string) {
	for _, value := range values {
		if len(value) < minSecret {
			continue
		}
		s.addSpellings(value)
		// They differ over a plus sign, as URLSearchParams and decodeURIComponent do.
		for _, unescape := range []func(string) (string, error){url.QueryUnescape, url.PathUnescape} {
			if plain, err := unescape(value); err == nil && plain != value {
				s.addSpellings(plain)
			}
		}
	}
}

func (s *Secrets) addSpellings(value string) {
	quoted, _ := json.Marshal(value) // a string always encodes
	escaped := url.QueryEscape(value)
	s.remember(value, escaped, strings.ReplaceAll(escaped, "+", "%20"), url.PathEscape(value), string(quoted[1:len(quoted)-1]))
}

func (s *Secrets) remember(spellings ...string) {
	if s.spellings == nil {
		s.spellings = map[string]struct{}{}
	}
	for _, spelling := range spellings {
		spelling = strings.TrimSpace(visible(spelling))
		if len(spelling) >= minSecret && !slices.ContainsFunc(s.public, func(text string) bool { return strings.Contains(text, spelling) }) {
			s.spellings[spelling] = struct{}{}
		}
	}
}

// AddURL records a URL's credentials, and the values of its query and fragment.
func (s *Secrets) AddURL(u *url.URL) {
	if u == nil {
		return
	}
	if u.User != nil {
		password, _ := u.User.Password()
		pair := u.User.Username() + ":" + password
		s.Add(u.User.Username(), password, pair, base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	for _, parameters := range []string{u.RawQuery, u.EscapedFragment(), u.Fragment} {
		s.Add(parameters)
		for parameter := range strings.SplitSeq(parameters, "&") {
			_, value, _ := strings.Cut(parameter, "=")
			s.Add(value)
		}
		// A token can also stand without a name, as in #/reset/TOKEN. Its digits tell it from a word.
		for part := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return strings.ContainsRune("/?&", r) }) {
			if !strings.Contains(strings.TrimRight(part, "="), "=") && strings.ContainsAny(part, "0123456789") {
				s.Add(part)
			}
		}
	}
}

// AddHeaders records the values of headers, and the parts that a page may echo alone: the token
// after a scheme such as Bearer, the user and password after Basic, and each cookie of a Cookie header.
func (s *Secrets) AddHeaders(headers http.Header) {
	for _, values := range headers {
		for _, value := range values {
			s.Add(value)
			s.addBasic(value)
			for _, part := range strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == ';' }) {
				_, afterName, _ := strings.Cut(part, "=")
				s.Add(part, strings.Trim(afterName, `"`))
			}
		}
	}
}

func (s *Secrets) addBasic(value string) {
	scheme, encoded, _ := strings.Cut(value, " ")
	if pair, err := base64.RawStdEncoding.DecodeString(strings.Trim(encoded, " =")); err == nil && strings.EqualFold(scheme, "Basic") {
		user, password, _ := strings.Cut(string(pair), ":")
		s.Add(user, password, string(pair))
	}
}

// Clean returns text as one printable line of at most limit characters, without any recorded
// secret and without any URL's credentials, query or fragment.
func (s *Secrets) Clean(text string, limit int) string {
	return cut(defuse(withoutURLSecrets(s.scrub(visible(text)))), limit)
}

// CleanPublished is Clean for a URL whose query the site itself has published.
func (s *Secrets) CleanPublished(address string, limit int) string {
	page, query, hasQuery := strings.Cut(address, "?")
	if !hasQuery {
		return s.Clean(address, limit)
	}
	return cut(s.Clean(page, limit)+"?"+defuse(s.scrub(visible(query))), limit)
}

// Clean is Secrets.Clean for text that was made before any secret was known.
func Clean(text string, limit int) string {
	return new(Secrets).Clean(text, limit)
}

// scrub marks before it replaces, so that secrets which overlap leave no piece behind.
func (s *Secrets) scrub(text string) string {
	if len(s.spellings) == 0 {
		return text
	}
	hidden := make([]bool, len(text))
	for secret := range s.spellings {
		markSecret(hidden, text, secret)
	}
	var out strings.Builder
	for i := range len(text) {
		switch {
		case !hidden[i]:
			out.WriteByte(text[i])
		case i == 0 || !hidden[i-1]:
			out.WriteString(Placeholder)
		}
	}
	return out.String()
}

// markSecret also marks the start of a secret that an earlier cut ended with an ellipsis.
func markSecret(hidden []bool, text, secret string) {
	for from := 0; ; from++ {
		offset := strings.Index(text[from:], secret[:minSecret])
		if offset < 0 {
			return
		}
		from += offset
		same := minSecret
		for same < len(secret) && from+same < len(text) && text[from+same] == secret[same] {
			same++
		}
		if same == len(secret) || strings.HasPrefix(text[from+same:], ellipsis) {
			for i := range same {
				hidden[from+i] = true
			}
		}
	}
}
