package webpage

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"botscent/internal/base/testkit"
	"botscent/report"
)

func init() { testkit.Seed() }

// pagesWith returns each kind of page, with this text wherever a site or a list can put one.
func pagesWith(text string) []func(io.Writer) error {
	finding := report.Finding{
		Outcome: report.Fail, Code: "a-code", Consequence: text, Subject: text, Observed: text, Detail: text, Cause: text, Fix: report.Advice{Text: text, Blocks: []report.CodeBlock{{File: text, Lines: []string{text}}}},
		Location: report.Location{File: text}, Remedy: &report.Remedy{Title: text},
	}
	visit := report.Visit{As: report.AsCheck, Answer: report.Answer{Status: 200, Entries: []report.SeenEntry{{Value: text}}, Wall: text, Hops: []string{text}, Override: text}}
	result := report.Result{
		Version: text, URL: text, FinalURL: text, Head: text, Notes: []string{text},
		Visits: []report.Visit{visit}, Evidence: report.Evidence{Browser: text, Diagnostics: &report.Diagnostics{Version: text}},
		Past: report.Past{Changes: []report.Change{{From: text, To: text, Page: text}}, History: []report.Run{{Verdict: report.Verdict(text)}}},
	}.Concluded(report.WholeInstall, []report.Check{report.NewCheck(report.Cache, finding)})
	address := "https://shop.example/a/" + text
	crawl := report.Result{URL: text, Evidence: result.Evidence, Crawled: report.Crawled{
		Pages:    []report.CrawledPage{{URL: address, Verdict: report.Broken}},
		Problems: []report.Problem{{ID: report.Cache, Finding: finding, Pages: []string{address}}}, LeftOut: []report.LeftOut{{URL: address, To: text}},
	}}.ConcludedCrawl(nil)
	sweep := report.Sweep{Title: text}.Concluded([]report.Site{{Name: text, Result: result}})
	return []func(io.Writer) error{
		func(w io.Writer) error { return Result(w, result) },
		func(w io.Writer) error { return Result(w, crawl) },
		func(w io.Writer) error { return Sweep(w, sweep) },
		func(w io.Writer) error { return Index(w, sweep) },
	}
}

// skeleton lists a page's elements with the names of their attributes, and returns its text.
func skeleton(t interface{ Fatal(...any) }, write func(io.Writer) error) (elements []string, text string) {
	var page strings.Builder
	if err := write(&page); err != nil {
		t.Fatal(err)
	}
	document, err := html.Parse(strings.NewReader(page.String()))
	if err != nil {
		t.Fatal(err)
	}
	for node := range document.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
			continue
		}
		elements = append(elements, node.Data)
		for _, attribute := range node.Attr {
			if elements = append(elements, attribute.Key); attribute.Key == "href" && attribute.Val != "data:," && strings.ContainsAny(attribute.Val, ":/") {
				t.Fatal("a link leads to " + attribute.Val)
			}
		}
	}
	return elements, text
}

func TestOutsideTextStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"<script>", "</style>", "</title>", "</svg>", "<!--", `"`, "'", " onload=a ", "&lt;", "javascript:a", "<img src=a>", "{{.}}", "]]>", "é"})
	harmless := pagesWith("plain")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "")
		for i, write := range pagesWith(text) {
			want, _ := skeleton(t, harmless[i])
			if got, shown := skeleton(t, write); !slices.Equal(got, want) || !strings.Contains(shown, text) {
				t.Fatalf("page %d has other elements, or lacks the text", i)
			}
		}
	})
}

func TestWaySaysWhereTheEntryWent(t *testing.T) {
	visit := func(visitor report.Visitor, target report.Target, entries int) report.Visit {
		return report.Visit{As: visitor, Origin: target == report.AtOrigin, Answer: report.Answer{Status: 200, Entries: make([]report.SeenEntry, entries)}}
	}
	origin := func(entries int) report.Visit { return visit(report.AsCheck, report.AtOrigin, entries) }
	agent := func(entries int) report.Visit { return visit(report.AsCheck, report.AtPage, entries) }
	failed := func(id report.ID, code report.Code) []report.Check {
		return []report.Check{report.NewCheck(id, report.Finding{Outcome: report.Fail, Code: code})}
	}
	for want, c := range map[string]struct {
		visits []report.Visit
		checks []report.Check
	}{
		"passes it on":               {[]report.Visit{agent(1)}, nil},
		"writes the note":            {[]report.Visit{agent(1), origin(0)}, nil},
		"loses the note":             {[]report.Visit{agent(0), origin(1)}, failed(report.ServerHalf, "entry-stripped")},
		"answers from a stored copy": {[]report.Visit{agent(0), origin(1)}, nil},
		"leaks the note to people":   {[]report.Visit{agent(1), visit(report.AsPerson, report.AtUnused, 1)}, failed(report.Cache, report.CacheLeak)},
		"no note to pass on":         {[]report.Visit{agent(0)}, nil},
	} {
		if got := wayOf(report.Result{Checks: c.checks, Visits: c.visits}).Between.Says; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachSiteHasAFileOfItsOwn(t *testing.T) {
	var files []string
	for _, name := range []string{"Shop", "shop", "../shop", "index", "店", "https://shop/"} {
		file := FileOf(name)
		if slices.Contains(files, file) || file == "index.html" || strings.Trim(file, "abcdefghijklmnopqrstuvwxyz0123456789-.") != "" {
			t.Errorf("%s gets %s", name, file)
		}
		files = append(files, file)
	}
}

func TestThePictureShowsAFailureInItsPlace(t *testing.T) {
	entry := report.Answer{Status: 200, Entries: make([]report.SeenEntry, 1)}
	for want, c := range map[string]struct {
		id     report.ID
		place  report.Place
		answer report.Answer
	}{
		"fail answers with error 500, skipped, skipped": {report.Reachable, report.AtServer, report.Answer{Status: 500}},
		"pass writes the note, fail, skipped":           {report.NoStore, report.AtHop, entry},
		"pass writes the note, pass, fail":              {report.CSP, report.InPage, entry},
		"fail has a fault in its code, pass, skipped":   {report.Adapters, report.InProject, entry},
	} {
		result := resultOf(report.NewCheck(c.id, report.Finding{Outcome: report.Fail, Place: c.place}))
		result.Visits = []report.Visit{{As: report.AsCheck, Answer: c.answer}, {As: report.AsPerson, Path: "/guarded", Answer: report.Answer{Status: 401}}}
		w := wayOf(result)
		if got := fmt.Sprintf("%s %s, %s, %s", w.Origin.Tone, w.Origin.Says, w.Between.Tone, w.Ends[2].Tone); got != want || w.Ends[1].Says != "not tried" {
			t.Errorf("got %q, want %q; a person %s", got, want, w.Ends[1].Says)
		}
	}
}

func TestPathsAreReadableAndHideNothing(t *testing.T) {
	for path, want := range map[string]string{"/caf%C3%A9%20au": "/café au", "/a%2Fb%41": "/a%2Fb%41", "/%E2%80%AEa": "/%E2%80%AEa", "/%E9": "/%E9", "100%": "100%"} {
		if got := readable(path); got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestAFolderReadsItsOwnPagesBack(t *testing.T) {
	site := report.Site{Name: "shop (old) & co", Result: crawlOf(true, report.NoStore, failing)}
	var index, own, lone strings.Builder
	testkit.Must(t, errors.Join(Index(&index, report.Sweep{Version: "1"}.Concluded([]report.Site{site})), Site(&own, "", site), Result(&lone, site.Result)))
	if sites := SitesOfIndex(strings.NewReader(index.String())); len(sites) != 1 || openingOf(sites[0].Result).State != "broken on 2 of 3 pages: /docs/*" {
		t.Errorf("got %+v", sites)
	}
	file := FileOf(site.Name)
	if !IsSitePage(file, strings.NewReader(own.String())) || IsSitePage("copy-"+file, strings.NewReader(own.String())) || IsSitePage(file, strings.NewReader(lone.String())) {
		t.Error("a site's page was not told from a copy, or from the page of a check")
	}
}
