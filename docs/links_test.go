// Package docs tests the manual's links. Its examples are run by e2e, and its workflows are linted by packaging.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"botscent/internal/base/testkit"
)

var repository = os.DirFS("..")

func files(t *testing.T, in fs.FS, pattern string) []string {
	names, err := doublestar.Glob(in, pattern)
	testkit.Must(t, err)
	if len(names) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return names
}

// read returns where a page's links and images lead, and the anchors of its headings.
func read(t *testing.T, in fs.FS, page string) (links, anchors []string) {
	source, err := fs.ReadFile(in, page)
	testkit.Must(t, err)
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	testkit.Must(t, ast.Walk(markdown.Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			id, _ := node.AttributeString("id")
			anchors = append(anchors, string(id.([]byte)))
		}
		return ast.WalkContinue, nil
	}))
	return links, anchors
}

func deadLinks(t *testing.T, in fs.FS, page string) (dead []string) {
	links, _ := read(t, in, page)
	for _, link := range links {
		if strings.Contains(link, "://") {
			continue
		}
		file, anchor, _ := strings.Cut(link, "#")
		target := page
		if file != "" {
			target = path.Join(path.Dir(page), file)
		}
		_, err := fs.Stat(in, target)
		found := err == nil
		if found && anchor != "" {
			_, anchors := read(t, in, target)
			found = slices.Contains(anchors, anchor)
		}
		if !found {
			dead = append(dead, link)
		}
	}
	return dead
}

func TestEveryRelativeLinkLeadsSomewhere(t *testing.T) {
	for _, page := range files(t, repository, "{*.md,docs/**/*.md}") {
		if dead := deadLinks(t, repository, page); dead != nil {
			t.Errorf("%s links to %v", page, dead)
		}
	}
}

func TestDeadLinksAreFound(t *testing.T) {
	pages := fstest.MapFS{
		"docs/a.md": {Data: []byte("# Top\n\n[1](#top) [2](../b.md#the-end) [3](b.md) [4](../b.md#top) ![5](c.svg) `[6](code.md)`")},
		"b.md":      {Data: []byte("## The end")},
	}
	if dead := deadLinks(t, pages, "docs/a.md"); !slices.Equal(dead, []string{"b.md", "../b.md#top", "c.svg"}) {
		t.Errorf("found %v", dead)
	}
}

func TestReadmeLeadsToEveryPage(t *testing.T) {
	links, _ := read(t, repository, "README.md")
	for _, page := range files(t, repository, "docs/**/*.md") {
		if !slices.Contains(links, page) {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestCodeNamesOnlyPagesThatExist(t *testing.T) {
	comment := regexp.MustCompile(`(?m)^\s*(?://|#) .*\b(docs/[\w/-]+\.md)`)
	for _, file := range files(t, repository, "{Makefile,action.yml,{bench,browser,cmd,e2e,internal,packaging,probe,projectscan,report,scripts}/**/*.go}") {
		for _, named := range comment.FindAllStringSubmatch(testkit.Read(t, "..", file), -1) {
			if _, err := fs.Stat(repository, named[1]); err != nil {
				t.Errorf("%s names %s", file, named[1])
			}
		}
	}
}
