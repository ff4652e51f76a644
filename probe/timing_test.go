package probe

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A fixed seed makes a failure repeat; -rapid.seed chooses another.
func init() { _ = flag.Set("rapid.seed", "1") }

const goodEntry = "1;botscent-check;1798175000000;ua.declared-agent-token"

func TestParseTiming(t *testing.T) {
	for _, c := range []struct {
		lines   []string
		entries []string
		others  int
	}{
		{[]string{`botscent;desc="a"`}, []string{"a"}, 0},
		{[]string{`db;dur=3`, ` botscent ; dur=1 ; DESC = "a" ; desc="b" , cache,, unread`}, []string{"a"}, 2},
		{[]string{`db;desc="x, botscent;desc=\"a\"", botscent-x, Botscent`}, nil, 3},
		{[]string{`botscent, botscent;desc=token;x`}, []string{"", "token"}, 0},
		{[]string{`botscent;desc="a\\b\"c"`}, []string{`a\b"c`}, 0},
		{[]string{`botscent;desc="unclosed`, `db`}, []string{""}, 0},
		{[]string{`tv;desc=55" screen`, `botscent;desc="a"`}, []string{"a"}, 1},
	} {
		timing := ParseTiming(c.lines)
		var got []string
		for _, entry := range timing.Entries {
			got = append(got, entry.Raw)
		}
		if !slices.Equal(got, c.entries) || timing.OtherMetrics != c.others {
			t.Errorf("%q: entries %q and %d others", c.lines, got, timing.OtherMetrics)
		}
	}
}

func TestAMetricThatStopsChromeIsNamed(t *testing.T) {
	for before, want := range map[string]string{
		"db;dur=1, /api/cart;dur=5": "/api/cart;dur=5,", "db;dur=1,": "db;dur=1,,", "": ",", `db;dur=1, cdn;desc="open`: `cdn;desc="open,`,
		"db;dur 5": "db;dur 5,", "db;dur=1": "", "db/read;dur=1": "", "db;": "",
	} {
		if got := ParseTiming([]string{before, "botscent;desc=" + quote(goodEntry)}); got.HiddenBy != want || len(got.Entries) != 1 || got.Entries[0].Raw != goodEntry {
			t.Errorf("after %q: got %+v, want it hidden by %q", before, got, want)
		}
	}
}

func TestParseEntry(t *testing.T) {
	got := ParseEntry("1.4;gptbot;1798175000000;a.b,new_one;x=1;")
	if !got.WellFormed() || got.Name != "gptbot" || got.Time.UnixMilli() != 1798175000000 || !slices.Equal(got.Reasons, []string{"a.b", "new_one"}) {
		t.Errorf("got %+v", got)
	}
	for desc, want := range map[string]Flaw{
		"": NoDescription, "1;a;1": TooFewParts, "1.;a;1;r": BadVersion, "2;a;1;r": OtherMajor, "1;A;1;r": BadName,
		"1;a;;r": BadTime, "1;a;1234567890123456;r": BadTime, "1;a;1;": BadReasons, "1;a;1;r,": BadReasons, "1;a;1;r;a b": BadExtension,
		"001;;0;r": "", "1;a;1;r;" + strings.Repeat("x", 248): "", "1;a;1;r;" + strings.Repeat("x", 249): TooLong,
	} {
		if got := ParseEntry(desc); got.Flaw != want || (want != "" && got.Name != "") {
			t.Errorf("%q: got %+v, want the flaw %q", desc, got, want)
		}
	}
}

// grammar is the entry's grammar written another way, as an oracle.
const grammar = `0{0,2}1(\.[0-9]{1,3})?;[a-z0-9-]{0,64};[0-9]{1,15};[a-z0-9._-]{1,80}(,[a-z0-9._-]{1,80})*(;[!-~]*)?`

var wholeGrammar = regexp.MustCompile(`^` + grammar + `$`)

func agreesWithGrammar(desc string) bool {
	return ParseEntry(desc).WellFormed() == (len(desc) <= maxEntryBytes && wholeGrammar.MatchString(desc))
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func TestEntriesNearTheGrammar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		desc := rapid.StringMatching(grammar).Draw(t, "desc")
		at := rapid.IntRange(0, len(desc)).Draw(t, "at")
		for _, value := range []string{desc, desc[:at], desc[:at] + rapid.StringN(1, 2, -1).Draw(t, "noise") + desc[at:]} {
			if !agreesWithGrammar(value) {
				t.Fatalf("%q: %+v", value, ParseEntry(value))
			}
		}
	})
}

func TestEntryIsFoundAmongAnyMetrics(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var metrics []string
		for _, text := range rapid.SliceOf(rapid.StringMatching(`(botscent|desc=|[,;"\\ a])*`)).Draw(t, "others") {
			metrics = append(metrics, "db;desc="+quote(text))
		}
		others := len(metrics)
		metrics = slices.Insert(metrics, rapid.IntRange(0, others).Draw(t, "place"), "botscent;desc="+quote(goodEntry))
		split := rapid.IntRange(0, len(metrics)).Draw(t, "split")
		lines := []string{strings.Join(metrics[:split], ", "), strings.Join(metrics[split:], ",")}
		timing := ParseTiming(slices.DeleteFunc(lines, func(line string) bool { return line == "" }))
		if timing.HiddenBy != "" || len(timing.Entries) != 1 || timing.Entries[0].Raw != goodEntry || timing.OtherMetrics != others {
			t.Fatalf("%q gave %+v", metrics, timing)
		}
	})
}

func FuzzParseEntry(f *testing.F) {
	for _, seed := range []string{goodEntry, "1.4;;0;a,b;x", "2;a;1;r", ";;;", "1;a;1;r;\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, desc string) {
		if !agreesWithGrammar(desc) {
			t.Fatalf("%q: %+v", desc, ParseEntry(desc))
		}
	})
}

func FuzzParseTiming(f *testing.F) {
	for _, seed := range []string{fmt.Sprintf("botscent;desc=%q", goodEntry), `a;desc="\`, `,;="`, "botscent"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if found := len(ParseTiming([]string{text}).Entries); found > strings.Count(text, "botscent") {
			t.Fatalf("%d entries in %q", found, text)
		}
		if got := ParseTiming([]string{"a;desc=" + quote(text) + ",botscent;desc=" + quote(text)}); len(got.Entries) != 1 || got.Entries[0].Raw != text {
			t.Fatalf("%q did not survive quoting: %+v", text, got)
		}
	})
}
