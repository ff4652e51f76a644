package report_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"time"

	"botscent/report"
	"botscent/report/text"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"botscent/internal/base/redact"
)

// fill gives every field of a value something, whatever fields its type has by then.
func fill(t *rapid.T, v reflect.Value, text *rapid.Generator[string]) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text.Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "switch"))
	case reflect.Int, reflect.Int64:
		v.SetInt(rapid.Int64Range(0, 1<<30).Draw(t, "number"))
	case reflect.Float64:
		v.SetFloat(rapid.Float64Range(0, 1e6).Draw(t, "seconds"))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), text)
	case reflect.Slice:
		length := rapid.IntRange(1, 2).Draw(t, "length")
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(t, v.Index(i), text)
		}
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(t, key, text)
		fill(t, item, text)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(report.Timestamp(time.Unix(rapid.Int64Range(1, 1<<32).Draw(t, "time"), 0))))
			return
		}
		for i := range v.NumField() {
			if v.Type().Field(i).Tag.Get("json") != "-" {
				fill(t, v.Field(i), text)
			}
		}
		switch filled := v.Addr().Interface().(type) {
		case *report.Finding:
			filled.FixBlocks = filled.Fix.Blocks
		case *report.Fix: // its blocks are those of its check
			filled.Fix.Blocks = nil
		case *report.Repair: // no repair is saved, so its lines need not keep their blocks
			filled.Left.Blocks = []report.CodeBlock{{Lines: filled.Left.Snippet()}}
		}
	default:
		t.Fatalf("a document has a %s, which this test and perhaps Clean do not know", v.Kind())
	}
}

func anySweep(t *rapid.T, text *rapid.Generator[string]) (sweep report.Sweep) {
	fill(t, reflect.ValueOf(&sweep).Elem(), text)
	sweep.Format, sweep.Version = report.Format, "1.2.3"
	for i := range sweep.Sites {
		site := &sweep.Sites[i]
		site.Crawled = report.Crawled{}
		site.Format, site.Version, site.URL, site.Verdict = report.Format, "1.2.3", "https://shop.example/", report.Broken
		for j := range site.Checks {
			site.Checks[j].ID, site.Checks[j].Outcome = report.IDs()[j], report.Fail
		}
	}
	return sweep
}

func TestADocumentReadsBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sweep := report.Clean(anySweep(t, rapid.StringN(0, 12, -1)), &redact.Secrets{})
		readSweep, sweepErr := report.ReadSweep([]byte(asJSON(t, sweep)))
		readResult, resultErr := report.ReadResult([]byte(asJSON(t, sweep.Sites[0].Result)))
		lost := cmp.Diff(sweep, readSweep, cmpopts.EquateEmpty()) + cmp.Diff(sweep.Sites[0].Result, readResult, cmpopts.EquateEmpty())
		if err := errors.Join(sweepErr, resultErr); err != nil || lost != "" {
			t.Fatalf("%v\n%s", err, lost)
		}
	})
}

func TestACrawlReadsBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var crawl report.Result
		fill(t, reflect.ValueOf(&crawl).Elem(), rapid.StringN(0, 12, -1))
		fill(t, reflect.ValueOf(&crawl.Coverage).Elem(), nil)
		crawl.Format, crawl.Version, crawl.Verdict = report.Format, "1.2.3", report.Broken
		crawl.URL, crawl.Fixes, crawl.CutShort = "https://shop.example/", nil, !crawl.Coverage.Complete
		crawl.Checks, crawl.Summary = []report.Check{}, report.Summary{Duration: crawl.Coverage.Duration}
		result := report.Clean(crawl, &redact.Secrets{})
		read, err := report.ReadResult([]byte(asJSON(t, result)))
		if lost := cmp.Diff(result, read, cmpopts.EquateEmpty()); err != nil || lost != "" || !read.IsCrawl() {
			t.Fatalf("%v\n%s", err, lost)
		}
	})
}

func TestPatchIsExactInJSONAndHarmlessInText(t *testing.T) {
	repair := report.Repair{Diff: "+a\x1b[2J\u202e\r\n ::error::b ##[group]\n"}
	var read report.Repair
	if err := json.Unmarshal([]byte(asJSON(t, repair)), &read); err != nil || read.Diff != repair.Diff {
		t.Errorf("got %q, %v", read.Diff, err)
	}
	for _, output := range []string{asJSON(t, repair), text.Card(repair, text.Style{})} {
		if strings.ContainsAny(output, "\x1b\u202e\r") || strings.Contains(output, "##[") || strings.Contains(strings.ReplaceAll(output, " ", ""), "\n::") {
			t.Errorf("got %q", output)
		}
	}
}

func TestEveryTextIsCleanedAndTheOriginalIsKept(t *testing.T) {
	var secrets redact.Secrets
	secrets.Add(secret)
	sweep := rapid.Custom(func(t *rapid.T) report.Sweep { return anySweep(t, rapid.Just("\x1b"+secret)) }).Example()
	before := asJSON(t, sweep)
	var shown []string
	var field string // an item of a list counts for the list
	for row := range strings.Lines(asJSON(t, report.Clean(sweep, &secrets))) {
		if name, _, named := strings.Cut(strings.TrimSpace(row), ":"); named {
			field = name
		}
		if strings.Contains(row, `\u001b`) {
			t.Errorf("not cleaned: %s", row)
		}
		if field = strings.Trim(field, `"`); strings.Contains(row, secret) && !slices.Contains(shown, field) {
			shown = append(shown, field)
		}
	}
	// Our own words, and what is copied from text that was cleaned before.
	public := []string{"as", "code", "consequence", "from", "from_code", "head", "id", "instance", "needs", "outcome", "place", "sources", "state", "step", "target", "to", "to_code", "verdict", "visitor"}
	if slices.Sort(shown); !slices.Equal(shown, public) {
		t.Errorf("these fields may equal a secret: %v, want %v", shown, public)
	}
	if asJSON(t, sweep) != before {
		t.Error("Clean changed its argument")
	}
}

func TestWhatIsNoResultIsRefused(t *testing.T) {
	good := asJSON(t, brokenSample())
	for text, want := range map[string]string{
		"":                 "not whole JSON",
		good[:len(good)/2]: "not whole JSON",
		"[1, 2]":           "not the result of a check",
		"{}":               "not the result of a check",
		strings.Replace(good, `"broken"`, `"fine"`, 1):                              "not the result of a check",
		strings.Replace(good, `"pass"`, `"fine"`, 1):                                "no known id and outcome",
		strings.Replace(good, `"format": 3`, `"format": 4`, 1):                      "newer release",
		asJSON(t, report.Sweep{Version: "1"}.Concluded([]report.Site{{Name: "a"}})): "not the result of a check",
	} {
		if _, err := report.ReadResult([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnOlderFindingNeedsOnlyWhatItsRunHad(t *testing.T) {
	const withAll = `, "head": "c0ffee", "evidence": {"browser": "Chrome", "asked": {"origin": true, "expect": true, "ends_at": true}}`
	for check, want := range map[string]string{
		`"stack", "outcome": "pass"`:                                      "[project]",
		`"stack", "outcome": "unknown", "code": "stack-not-seen"`:         "[]",
		`"cache", "outcome": "unknown", "code": "cache-warm"`:             "[origin]",
		`"server-half", "outcome": "fail", "code": "entry-stripped"`:      "[origin]",
		`"reachable", "outcome": "fail", "code": "ends-elsewhere"`:        "[ends-at]",
		`"reachable", "outcome": "fail", "code": "expected-text-missing"`: "[expect]",
		`"script", "outcome": "fail", "code": "script-not-loaded"`:        "[browser]",
		`"script", "outcome": "pass"`:                                     "[]",
	} {
		for run, want := range map[string]string{withAll: want, "": "[]"} {
			result, err := report.ReadResult([]byte(`{"format": 2, "check": "0.2.0", "checks": [{"id": ` + check + `}]` + run + `}`))
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(result.Checks[0].Lines()[0].Basis.Needs); got != want {
				t.Errorf("%s%s: got %s, want %s", check, run, got, want)
			}
		}
	}
}

func TestAnOlderResultGainsWhatItsFindingsNeeded(t *testing.T) {
	const warmLeak = `{"format": 2, "check": "0.2.0", "url": "https://shop.example/", "verdict": "broken", "checks": [
		{"id": "reachable", "outcome": "pass"}, {"id": "no-store", "outcome": "pass"}, {"id": "cache", "outcome": "fail", "code": "cache-leak"},
		{"id": "adapters", "outcome": "fail", "code": "proxy-replaced", "file": "proxy.ts"}],
		"evidence": {"visits": [{"visitor": "own", "target": "page"}, {"visitor": "own", "target": "unused", "entries": [{"value": "1"}]}]}}`
	result, err := report.ReadResult([]byte(warmLeak))
	var got []string
	for _, check := range result.Checks {
		got = append(got, fmt.Sprint(check.Subject, check.Lines()[0].Basis.Needs))
	}
	if want := []string{"[]", "[unused-url]", "[unused-url]", "proxy.ts[project]"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPagesThatAreReadBackShareTheirOutcomes(t *testing.T) {
	crawl := installedSample()
	for _, outcome := range []report.Outcome{report.Pass, report.Fail, report.Pass} {
		crawl.Pages = append(crawl.Pages, report.CrawledPage{URL: crawl.URL, Outcomes: report.Outcomes{report.Cache: outcome}})
	}
	read, err := report.ReadResult([]byte(asJSON(t, crawl.ConcludedCrawl(nil))))
	if err != nil || read.PagesWith(report.Cache, report.Pass) != 2 || fmt.Sprintf("%p", read.Pages[0].Outcomes) != fmt.Sprintf("%p", read.Pages[2].Outcomes) {
		t.Errorf("got %+v, %v", read.Pages, err)
	}
}
