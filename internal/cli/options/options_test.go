package options

import (
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"botscent/internal/base/testkit"
	"botscent/internal/checks"
	"botscent/report"
)

// typed gives a new site each "flag=value" in turn, and stops at the first error.
func typed(t *testing.T, flags ...string) (site Site, err error) {
	t.Helper()
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		i := slices.IndexFunc(All(), func(option Option) bool { return option.Flag == name })
		if i < 0 {
			t.Fatalf("there is no --%s", name)
		}
		if err := All()[i].Apply(&site, value); err != nil {
			return site, err
		}
	}
	return site, nil
}

// says reports whether err has the text, or is nil where the text is empty.
func says(err error, text string) bool {
	if err == nil {
		return text == ""
	}
	return text != "" && strings.Contains(err.Error(), text)
}

func TestValuesReachTheirFields(t *testing.T) {
	for _, test := range []struct {
		flags []string
		want  Site
	}{
		{[]string{"wait=1m", "wait= 90s "}, Site{Wait: 90 * time.Second}},
		{[]string{"wait=0"}, Site{}},
		{[]string{"ends-at=/café menu"}, Site{EndsAt: "/caf%C3%A9%20menu"}},
		{[]string{"guarded=/a", "guarded=/b", "guarded=/a"}, Site{Guarded: []string{"/a", "/b"}}},
		{[]string{"require=person"}, Site{Require: []report.ID{"person"}}},
		{[]string{"accept=no-import", "accept=no-import"}, Site{Accept: []checks.Acceptance{{Code: "no-import"}}}},
		{[]string{"header= X-Id : a:b ", "header=x-id: c"}, Site{Header: http.Header{"X-Id": {"a:b", "c"}}}},
		{[]string{"header-env=X-Id = ID"}, Site{HeaderEnv: []HeaderVariable{{"X-Id", "ID"}}}},
		{[]string{"no-browser=true"}, Site{NoBrowser: true}},
		{[]string{"no-deep=true"}, Site{Depth: DeepNever}},
		{[]string{"no-deep=true", "no-deep=false"}, Site{}},
		{[]string{"no-deep=true", "deep=false"}, Site{Depth: DeepNever}},
		{[]string{"max-pages=50000", "include=/docs/**"}, Site{Reach: Reach{MaxPages: 50_000, Include: []string{"/docs/**"}}}},
	} {
		got, err := typed(t, test.flags...)
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", test.flags, err, diff)
		}
	}
}

func TestBadValuesNameTheNextStepAndNoSecret(t *testing.T) {
	for flag, want := range map[string]string{
		"wait=30":                        "did you mean 30s?",
		"wait=-1s":                       "such as 30s",
		"wait=soon":                      "such as 30s",
		"max-pages=0":                    "from 1 to 50000",
		"max-pages=50001":                "from 1 to 50000",
		"guarded=account":                "starts with one slash",
		"guarded=//other.example/":       "starts with one slash",
		`guarded=/\other.example/`:       "starts with one slash",
		"ends-at=/a?b":                   "without a query",
		"require=persn":                  "did you mean person",
		"include=/docs/[":                "unclosed",
		"include=https://shop.example/*": "leave out the scheme",
		"include=/" + strings.Repeat("{a,b}", 11): "more than 1,024",
		"header=hunter2":                  "'Name: value'",
		"header=X-Id:":                    "has no value",
		"header=X-Id: hunter2\nX-More: 1": "line break",
		"header-env=hunter2":              "Name=VARIABLE",
	} {
		if _, err := typed(t, flag); !says(err, want) || says(err, "hunter2") {
			t.Errorf("--%s: want %q, got %v", flag, want, err)
		}
	}
}

func TestClearTakesAValueBack(t *testing.T) {
	site, err := typed(t, "origin=https://o.example/", "project=web", "base=main", "wait=1s", "expect=x", "ends-at=/", "guarded=/a",
		"require=person", "only=person", "accept=no-import", "max-pages=3", "include=/a", "exclude=/b", "sitemap=https://o.example/s.xml")
	testkit.Must(t, err)
	for _, option := range All() {
		if option.Clear != nil {
			option.Clear(&site)
		}
	}
	if !reflect.ValueOf(site).IsZero() {
		t.Errorf("left: %+v", site)
	}
}

func TestOptionsThatContradictEachOther(t *testing.T) {
	page := &url.URL{Scheme: "https", Host: "shop.example"}
	person := []report.ID{"person"}
	for _, test := range []struct {
		site Site
		want string
	}{
		{Site{URL: page, Only: person, Require: person}, ""},
		{Site{URL: page, Only: person, Require: []report.ID{"cache"}}, "--require names cache"},
		{Site{URL: page, Guarded: []string{"/a"}}, ""},
		{Site{URL: page, Only: person, Guarded: []string{"/a"}}, "--guarded is part of adapters"},
		{Site{}, ""},
		{Site{Origin: page}, "--origin needs a site"},
		{Site{Expect: "x"}, "--expect needs a site"},
		{Site{EndsAt: "/"}, "--ends-at needs a site"},
		{Site{Guarded: []string{"/a"}}, "--guarded needs a site"},
	} {
		if err := test.site.Validate(); !says(err, test.want) {
			t.Errorf("%+v: want %q, got %v", test.site, test.want, err)
		}
	}
}

func TestHeadersFromVariables(t *testing.T) {
	environment := map[string]string{"ID": "abc\r\n", "BROKEN": "a\nb", "SECRET": "hunter2"}
	for variable, want := range map[string]string{
		"ID":                   "",
		"UNSET":                "the variable UNSET is unset or empty",
		"BROKEN":               "the variable BROKEN holds a line break",
		"hunter2":              "write the name without $",
		"aVeryMixedCaseSecret": "write the name without $",
		"not a name":           "write the name without $",
	} {
		site := Site{HeaderEnv: []HeaderVariable{{"X-Id", variable}}}
		header, err := site.Headers(func(name string) string { return environment[name] })
		if unusable, is := errors.AsType[*VariableError](err); is {
			err = unusable.ForFlag([]string{"SECRET=hunter2"})
		}
		if !says(err, want) || (err == nil && header.Get("X-Id") != "abc") {
			t.Errorf("%s: want %q, got %v and %v", variable, want, header, err)
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	flags := []string{"header=A: 1", "header-env=B=B", "guarded=/a", "only=person", "require=person", "accept=no-import", "include=/a", "exclude=/b"}
	site, err := typed(t, flags...)
	testkit.Must(t, err)
	clone := site.Clone()
	clone.Header.Set("A", "2")
	clone.HeaderEnv[0].Header, clone.Accept[0].Code = "", ""
	clone.Guarded[0], clone.Only[0], clone.Require[0], clone.Reach.Include[0], clone.Reach.Exclude[0] = "", "", "", "", ""
	want, _ := typed(t, flags...)
	if diff := cmp.Diff(want, site); diff != "" {
		t.Error(diff)
	}
}
