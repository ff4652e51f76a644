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
	// minPassword is lower, since people choose short ones.
	minPassword = 4
	// Placeholder stands where a secret was.
	Placeholder = "(redacted)"
)

// Secrets is a set of values that no output may show. The zero value is an empty set.
type Secrets struct {
	// spellings has the sets of those that start alike, so that a text is cleaned in one pass however many a crawl has met.
	spellings map[string]map[string]bool
	public    []string
}

// Allow names texts that outputs show anyway. A value added later that is part of one is no secret:
// a cookie that holds the site's own address must not blank that address.
func (s *Secrets) Allow(texts ...string) { s.public = append(s.public, texts...) }

// Add records values, also in the spellings that a URL or a JSON string gives them.
func (s *Secrets) Add(values ...string) { s.add(minSecret, values...) }

func (s *Secrets) add(shortest int, values ...string) {
	for _, value := range values {
		if len(value) < shortest {
			continue
		}
		s.addSpellings(shortest, value)
		// They differ over a plus sign, as URLSearchParams and decodeURIComponent do.
		for _, unescape := range []func(string) (string, error){url.QueryUnescape, url.PathUnescape} {
			if plain, err := unescape(value); err == nil && plain != value {
				s.addSpellings(shortest, plain)
			}
		}
	}
}

func (s *Secrets) addSpellings(shortest int, value string) {
	quoted, _ := json.Marshal(value) // a string always encodes
	escaped := url.QueryEscape(value)
	for _, spelling := range []string{value, escaped, strings.ReplaceAll(escaped, "+", "%20"), url.PathEscape(value), string(quoted[1 : len(quoted)-1])} {
		spelling = strings.TrimSpace(visible(spelling))
		if len(spelling) >= shortest && !slices.ContainsFunc(s.public, func(text string) bool { return strings.Contains(text, spelling) }) {
			s.remember(spelling)
		}
	}
}

func (s *Secrets) remember(spelling string) {
	if s.spellings == nil {
		s.spellings = map[string]map[string]bool{}
	}
	start := spelling[:minPassword]
	if s.spellings[start] == nil {
		s.spellings[start] = map[string]bool{}
	}
	s.spellings[start][spelling] = true
}

func (s *Secrets) addLogin(user, password string) {
	pair := user + ":" + password
	s.Add(user, pair, base64.StdEncoding.EncodeToString([]byte(pair)))
	s.add(minPassword, password)
}

// AddURL records a URL's credentials, and the values of its query and fragment.
func (s *Secrets) AddURL(u *url.URL) {
	if u == nil {
		return
	}
	if u.User != nil {
		password, _ := u.User.Password()
		s.addLogin(u.User.Username(), password)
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
	for name, values := range headers {
		for _, value := range values {
			if s.Add(value); strings.Contains(strings.ToLower(name), "password") {
				s.add(minPassword, value)
			}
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
		s.addLogin(user, password)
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
	for from := range len(text) - minPassword + 1 {
		for secret := range s.spellings[text[from:from+minPassword]] {
			for i := range lengthAtStart(text[from:], secret) {
				hidden[from+i] = true
			}
		}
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

// lengthAtStart returns how much of text is this secret, or else its start that an earlier cut ended with an ellipsis.
func lengthAtStart(text, secret string) int {
	same := 0
	for same < len(secret) && same < len(text) && text[same] == secret[same] {
		same++
	}
	if same == len(secret) || same >= minSecret && strings.HasPrefix(text[same:], ellipsis) {
		return same
	}
	return 0
}
