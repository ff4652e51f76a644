package probe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func linksOf(page *Response) (links []string) {
	for link := range page.Links() {
		links = append(links, strings.TrimPrefix(Href(link.URL), "https://shop.example"))
	}
	return links
}

func TestWhatABrowserActsOn(t *testing.T) {
	const tag = `<script src=/botscent.js></script><a href=/a>`
	for before, acts := range map[string]bool{
		"<svg><style/></svg>": true, "<svg><title/></svg>": true, "<svg><script/></svg>": true, "<math><style/></math>": true, "<svg/>": true,
		"<svg><![CDATA[ > <!-- ]]></svg>": true, "<svg><g><p>": true, "<div><svg><g></div>": true, "<svg><foreignObject>": true,
		"<template></template>": true, "<template shadowrootmode=open>": true, "<svg><template></svg>": true,
		strings.Repeat("<div>", 2000): true, strings.Repeat("<div>", 2000) + "<template><b></template>": true,

		"<template>": false, "<template><template></template>": false, "<div><template></div>": false, "<template/>": false,
		"<style/>": false, "<textarea>": false, "<noscript>": false, "<!--": false, "<svg><foreignObject><style/>": false,
	} {
		page := literal(200, "Content-Type: text/html\n\n"+before+tag)
		if scripts, links := len(page.ScriptTags()), len(linksOf(page)); (scripts == 1) != acts || (links == 1) != acts {
			t.Errorf("after %.60s: %d scripts and %d links", before, scripts, links)
		}
	}
}

// The library's tree builder is the judge, of pages that it accepts.
func TestScriptsAreThoseOfTheStandardsTree(t *testing.T) {
	var scriptsIn func(*html.Node) int
	scriptsIn = func(node *html.Node) (count int) {
		if node.Type == html.ElementNode && node.Namespace == "" && node.Data == "script" {
			return 1
		}
		for child := range node.ChildNodes() {
			count += scriptsIn(child)
		}
		return count
	}
	pieces := strings.Fields("<svg> </svg> <svg/> <g> <style/> </style> <title/> <desc></desc> <div> </div> <p> </p> <br> <!-- --> <textarea> </textarea> <script></script> text")
	rapid.Check(t, func(t *rapid.T) {
		text := "<body>" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "page"), "") + "<script></script>"
		tree, err := html.Parse(strings.NewReader(text))
		got := len(slices.DeleteFunc(literal(200, "\n\n"+text).elements(), func(tag *element) bool { return tag.name != "script" }))
		if err != nil || got != scriptsIn(tree) {
			t.Fatalf("%s: got %d scripts, %v", text, got, err)
		}
	})
}

func TestLinks(t *testing.T) {
	for text, want := range map[string]string{
		"\n\n<a href=a><area href=/b><svg><a xlink:href=/c></svg><a href=#top><a><a href=mailto:a><link href=/d>": "[/en/a /b /c]",
		"\n\n<a href=a></a><base href=/fr/><base href=/de/>":                                                      "[/fr/a]",
		"\n\n<meta charset=iso-8859-1><a href='/caf\xe9?id=\xe9&p=1'>":                                            "[/caf%C3%A9?id=%E9&p=1]",
		"Content-Type: text/html; charset=Shift_JIS\n\n<a href='/\x93\xfa?id=\x93\xfa'>":                          "[/%E6%97%A5?id=%93%FA]",
		"Content-Type: text/html; charset=utf-8\n\n<meta charset=koi8-r><a href='/é?id=é'>":                       "[/%C3%A9?id=%C3%A9]",
		"\n\n\xff\xfe<\x00a\x00 \x00h\x00r\x00e\x00f\x00=\x00/\x00b\x00>\x00":                                     "[/b]",
	} {
		if got := fmt.Sprint(linksOf(literal(200, text))); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLabelsOfALink(t *testing.T) {
	for text, want := range map[string]string{
		`<a href=/ id=a>Sign <b>out</b></a> now`:                         "Sign out",
		`<a href=/><img alt="Log out"><style>a{}</style></a>`:            "Log out",
		`<a href=/><svg><title>Delete</title></svg><a href=/>Next`:       "Delete",
		`<a href=/ aria-label=Remove title=Row></a>`:                     "Remove Row",
		`<a href=/ aria-labelledby="x y"></a><b id=x>Log</b><i id=y>out`: "Log out",
	} {
		link := slices.Collect(literal(200, "\n\n"+text).Links())[0]
		if got := strings.Join(strings.Fields(strings.Join(link.Labels, " ")), " "); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestMarkupIsReadOnceAndOnlyIfItIsAskedFor(t *testing.T) {
	page := literal(200, "\n\n"+strings.Repeat("<a href=/a>a</a>", 20_000))
	page.Settle()
	read, wasRead := page.read.markup, false
	page.read.markup = func() *markup { wasRead = true; return read() }
	if page.Wall() != nil || page.Refresh() != nil || page.MarkupHas("/_next/") || page.ScriptTags() != nil || wasRead {
		t.Errorf("the markup was read: %t", wasRead)
	}
	if first, again := page.elements(), page.elements(); len(first) != 20_000 || first[0] != again[0] || page.MarkupCut() {
		t.Errorf("got %d elements", len(page.elements()))
	}
}

func TestMarkupPastALimitIsCut(t *testing.T) {
	var attributes strings.Builder
	for number := range maxTagAttributes + 1 {
		fmt.Fprintf(&attributes, " a%d", number)
	}
	for text, want := range map[string]bool{strings.Repeat("<a b>", maxAttributes+1): true, "<a" + attributes.String() + ">": true, strings.Repeat("a<a>", maxTokens): true, "<a>": false} {
		if literal(200, "\n\n"+text).MarkupCut() != want {
			t.Errorf("%.20s: want %t", text, want)
		}
	}
}

func BenchmarkMarkup(b *testing.B) {
	for name, piece := range map[string]string{"bare tags": "<a>", "links": `<li class="item"><a href="/docs/page">A page</a></li>`, "stray end tags": "<i></b>"} {
		page := literal(200, "\n\n"+strings.Repeat(piece, maxBodyBytes/len(piece)))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				page.Settle()
				linksOf(page)
			}
		})
	}
}
