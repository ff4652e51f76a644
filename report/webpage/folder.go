package webpage

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/html"

	"botscent/report"
)

// maxKept is several times the JSON of the largest sweep.
const maxKept = 256 << 20

// FileOf names a site's page the same in every run, and apart from every other site's on any file system.
func FileOf(name string) string {
	const maxSlug = 50
	_, address, _ := strings.Cut(name, "://")
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(address, name)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug, sum := cmp.Or(strings.Join(words, "-"), "site"), sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x.html", slug[:min(len(slug), maxSlug)], sum[:4])
}

// IsSitePage reports whether a page of ours is that of a site, in the file that a sweep gave it.
func IsSitePage(file string, content io.Reader) bool {
	tokens := html.NewTokenizer(content)
	if _, found := findTag(tokens, "class", "subject"); !found || tokens.Next() != html.TextToken {
		return false
	}
	subject := string(tokens.Text())
	return file == FileOf(subject) || file == FileOf(subject[:max(strings.LastIndex(subject, " ("), 0)])
}

// pack is the sites as an index keeps them, so that a sweep of one site can renew its row, also where no store lasts.
// It leaves out what the index does not show.
func pack(sweep report.Sweep) string {
	sweep.Sites, sweep.Changes = slices.Clone(sweep.Sites), nil
	for i := range sweep.Sites {
		site := &sweep.Sites[i]
		site.Visits, site.Evidence, site.Past, site.LeftOut, site.Head, site.Report = nil, report.Evidence{}, report.Past{Standing: site.Standing}, nil, "", ""
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	_, _ = json.MarshalWrite(zipped, sweep, report.Encoding()), zipped.Close() // a sweep always encodes, and a buffer takes all
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// SitesOfIndex returns the sites that Index was given, or none if the page does not have them.
func SitesOfIndex(content io.Reader) []report.Site {
	tag, _ := findTag(html.NewTokenizer(content), "name", "botscent-sites")
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(attribute(tag, "content"))))
	if err != nil {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(unzipped, maxKept)) // what is cut short is no sweep
	sweep, _ := report.ReadSweep(data)
	return sweep.Sites
}

func findTag(tokens *html.Tokenizer, name, value string) (html.Token, bool) {
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if tag := tokens.Token(); kind == html.StartTagToken && attribute(tag, name) == value {
			return tag, true
		}
	}
	return html.Token{}, false
}

func attribute(tag html.Token, name string) string {
	if at := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return tag.Attr[at].Val
	}
	return ""
}
