package sitemap

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"botscent/internal/base/limit"
)

const namespace = `xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"`

func packed(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return out.String()
}

// entries marks a sitemap with a plus.
func entries(body io.Reader) (string, error) {
	var found []string
	_, err := Read(body, func(entry Entry) {
		if entry.IsSitemap {
			entry.Location = "+" + entry.Location
		}
		found = append(found, entry.Location)
	})
	return strings.Join(found, " "), err
}

func TestSitemapsAsGeneratorsWriteThem(t *testing.T) {
	const plain = `<urlset ` + namespace + `><url><loc>/a</loc></url></urlset>`
	for name, c := range map[string]struct{ text, want string }{
		"an index with a stylesheet": {"\n\n<?xml version=\"1.0\" encoding=\"UTF-8\"?><?xml-stylesheet type=\"text/xsl\" href=\"//a/b.xsl\"?>\n<sitemapindex " + namespace + ">\n\t<sitemap>\n\t\t<loc>https://a.example/post.xml</loc><lastmod>2026</lastmod></sitemap></sitemapindex>\n<!-- made by a plugin -->", "+https://a.example/post.xml"},
		"images and translations":    {`<urlset ` + namespace + ` xmlns:image="i" xmlns:xhtml="x"><url><image:image><image:loc>/b.png</image:loc></image:image><image:loc>/c.png</image:loc><xhtml:link href="/de/a"/><loc>/a</loc></url></urlset>`, "/a"},
		"CDATA and entities":         {`<urlset><url><loc> <![CDATA[/a?b=1&c=2]]> </loc></url><url><loc>/d?e=1&amp;f=&#50;</loc></url><url><loc>/g?h=1&i=2</loc></url></urlset>`, "/a?b=1&c=2 /d?e=1&f=2 /g?h=1&i=2"},
		"a prefix of its own":        {`<s:urlset xmlns:s="n"><s:url><s:loc>/a</s:loc></s:url></s:urlset>`, "/a"},
		"another declared encoding":  {`<?xml version="1.0" encoding="ISO-8859-1" standalone="yes"?>` + plain, "/a"},
		"a byte-order mark":          {"\uFEFF" + plain, "/a"},
		"UTF-16":                     {"\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00", "/a"},
		"gzip":                       {packed(plain), "/a"},
		"a text list":                {"https://a.example/a\r\n\r\n# a note\r\n/b", "https://a.example/a /b"},
		"a warning before it":        {"<br />\n<b>Warning</b>: a < b<br />\n<?xml version=\"1.0\"?>" + plain, "/a"},
		"a notice in plain text":     {"Notice: a\n" + plain, "/a"},
		"Latin-1":                    {"<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><loc>/caf\xe9</loc></url></urlset>", "/café"},
		"RSS":                        {`<rss xmlns:atom="a"><channel><link>/home</link><item><link>/a</link><atom:link href="/b"/><enclosure url="/c"/></item></channel></rss>`, "/a"},
		"Atom":                       {`<feed xmlns="a"><link href="/home"/><entry><link rel="edit" href="/b"/><link href="/a"/></entry><entry><link href="/c" rel="alternate"/></entry></feed>`, "/a /c"},
		"no page yet":                {`<urlset ` + namespace + `/>`, ""},
	} {
		if got, err := entries(strings.NewReader(c.text)); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestWhatIsNoWholeSitemapSaysWhy(t *testing.T) {
	for want, text := range map[string]string{
		"HTML page":       "<!doctype html><html><loc>/a</loc>",
		"something else":  "Not found",
		"empty":           " \n",
		"not well-formed": "<urlset><url><loc>/a</loc></url><url><lo",
		"cut off":         packed("<urlset>" + strings.Repeat("<url/>", 9000))[:60],
	} {
		if _, err := entries(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(into []byte) (int, error) {
	n := copy(into, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessSitemapsMeetALimit(t *testing.T) {
	for _, c := range []struct{ start, repeated string }{
		{"", "   \n"}, {"<urlset>", "<a>"}, {"<urlset><url><loc>", "aaaa"}, {"http://a", "aaaa"},
		{`<!DOCTYPE a [<!ENTITY b "c">]><urlset>`, "&b;"}, {"", "/" + strings.Repeat("a", 9000) + "\n"},
	} {
		if _, err := Read(io.MultiReader(strings.NewReader(c.start), &endless{text: c.repeated}), func(Entry) {}); !limit.Is(err) {
			t.Errorf("%q and %.9q: got %v", c.start, c.repeated, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`<urlset><url><loc>/a</loc></url></urlset>`)
	f.Add(`</a><urlset></b>`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Read(strings.NewReader(text), func(entry Entry) {
			if entry.Location == "" {
				t.Error("an empty entry")
			}
		})
	})
}

func TestLinesEndInAnyWay(t *testing.T) {
	var got string
	if _, err := Read(strings.NewReader("/a\r/b\r\n/c\n/d\r"), func(entry Entry) { got += entry.Location + " " }); err != nil || got != "/a /b /c /d " {
		t.Errorf("got %q, %v", got, err)
	}
}
