package report_test

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unicode"
	"unicode/utf8"

	"botscent/report"
	"botscent/report/actions"
	"botscent/report/junit"
	"botscent/report/markdown"
	"botscent/report/text"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gmtext "github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"botscent/internal/base/redact"
	"botscent/internal/base/testkit"
)

// A fixed seed makes a failure repeat; -rapid.seed chooses another.
func init() {
	testkit.Seed()
	_ = flag.Set("rapid.checks", "500")
}

const secret = "s3cret-value"

var outsideText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
		"\x1b[2J", "\u202e", "\r", "\n", "\x00", "\x9b", "\xff", " ", "::error::", "::", "#", "##[", "[", "@team", "#12", "GH-12", "```", "`", "*", "**a**", "_", "_a_", "~~a~~", "|", "\\",
		"</details>", "<img src=x>", "<!--", "]]>", "&#64;", "[a](b)", "![a](b)", "https://a.example/", "www.a.example", "a@b.example", "?token=query-value", "http://u:url-password@a/",
		" 192.0.2.1 ", " [2001:db8::1] ", " /home/dev/shop ", secret, secret[:6], secret[6:], strings.Repeat("x", 70),
	}))
	return strings.Join(rapid.SliceOfN(piece, 1, 12).Draw(t, "pieces"), "")
})

// filled puts text in every field that the outside can reach.
func filled(text string) report.Result {
	result := sample(report.NewCheck(report.Adapters, report.Finding{
		Outcome: report.Fail, Code: "a", Observed: text, Detail: "detail-only " + text, Cause: text, Fix: report.Advice{Text: text, Blocks: []report.CodeBlock{{Lines: []string{text}}}}, Location: report.Location{File: text},
	}))
	result.URL, result.Notes = text, []string{text}
	result.Evidence = report.Evidence{
		Browser: text, Diagnostics: &report.Diagnostics{Version: text}, Stack: []string{text}, Adapters: []string{text},
	}
	result.Visits = []report.Visit{{As: report.AsCheck, Answer: report.Answer{Status: 200, Entries: []report.SeenEntry{{Value: text}}, CacheSigns: []report.CacheSign{{Header: "Age", Value: text}}}}}
	var secrets redact.Secrets
	secrets.Add(secret)
	result = report.Clean(result, &secrets)
	result.Report = markdown.Block(result)
	return result
}

func TestOutsideTextStaysTextInEveryOutput(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::|##\[`)
	rapid.Check(t, func(t *rapid.T) {
		result := filled(outsideText.Draw(t, "text"))
		sweep := report.Sweep{Sites: []report.Site{{Name: result.URL, Result: result}}}
		style := text.Style{Width: rapid.SampledFrom([]int{0, 30, 47, 80}).Draw(t, "width")}
		annotation, isCommand := strings.CutPrefix(actions.Annotations(result, ""), "::error ")
		outputs := map[string]string{
			"text": text.Result(result, style), "sweep": text.Sweep(sweep, style), "block": markdown.Block(result), "summary": actions.StepSummary(result), "annotation": "-" + annotation,
			"json":  asJSON(t, result),
			"junit": written(t, func(w io.Writer) error { return junit.Write(w, sweep.Sites) }),
		}
		for name, output := range outputs {
			hidden := func(r rune) bool { return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
			leaks := slices.ContainsFunc([]string{secret, "query-value", "url-password"}, func(s string) bool { return strings.Contains(output, s) })
			if !utf8.ValidString(output) || strings.ContainsFunc(output, hidden) || command.MatchString(output) || leaks {
				t.Fatalf("%s:\n%q", name, output)
			}
		}
		if !isCommand || strings.Count(annotation, "\n") != 1 || !json.Valid([]byte(outputs["json"])) || xml.Unmarshal([]byte(outputs["junit"]), new(struct{})) != nil {
			t.Fatalf("an output lost its form: %q", outputs)
		}
		for _, private := range []string{"detail-only", "192.0.2.1", "2001", "/home/dev"} {
			if strings.Contains(outputs["block"], private) {
				t.Fatalf("the block has %s:\n%s", private, outputs["block"])
			}
		}
	})
}

// structure lists the nodes of a Markdown document that are not plain text.
func structure(source string) (kinds []string) {
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(gmtext.NewReader([]byte(source)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() != ast.KindText {
			kinds = append(kinds, node.Kind().String())
		}
		return ast.WalkContinue, nil
	})
	return kinds
}

func TestOutsideTextMakesNoMarkdown(t *testing.T) {
	reference := regexp.MustCompile(`@\w|[^&]#\d|GH-\d`)
	plain := filled("a")
	rapid.Check(t, func(t *rapid.T) {
		result := filled("a " + outsideText.Draw(t, "text"))
		for got, want := range map[string]string{markdown.Block(result): markdown.Block(plain), actions.StepSummary(result): actions.StepSummary(plain)} {
			if !slices.Equal(structure(got), structure(want)) {
				t.Fatalf("%v in:\n%s", structure(got), got)
			}
		}
		if reference.MatchString(markdown.Block(result)) {
			t.Fatalf("a mention or a reference in:\n%s", markdown.Block(result))
		}
	})
}
