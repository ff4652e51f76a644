package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"botscent/internal/base/testkit"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// run is one finished command.
type run struct {
	t              *testing.T
	exit           int
	stdout, stderr string
}

type line struct{ ID, Outcome, Code, Observed, Detail, Cause, Fix string }

type result struct {
	Name, URL, Verdict, Head, Report string
	Checks                           []line
	Fixes                            []line
	Sites                            []result
	Exit                             int
	// A crawl has these.
	Pages    []struct{ URL string }
	Problems []struct {
		Code, Where string
		Pages       []string
	}
	Summary struct{ Total, Opened int }
}

var schema = sync.OnceValue(func() *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.MustCompile("../docs/schema.json")
})

// result reads stdout, and holds every JSON output of these tests to the published schema.
func (r run) result() result {
	r.t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(r.stdout))
	if err == nil {
		err = schema().Validate(value)
	}
	if err != nil {
		r.t.Fatalf("exit %d, %v\n%s%s", r.exit, err, r.stdout, r.stderr)
	}
	var parsed result
	testkit.Must(r.t, json.Unmarshal([]byte(r.stdout), &parsed))
	return parsed
}

func (r result) line(id string) line {
	if i := slices.IndexFunc(r.Checks, func(l line) bool { return l.ID == id }); i >= 0 {
		return r.Checks[i]
	}
	return line{}
}

// want requires the exit code and, for each "id=outcome" or "id=code", that line. No other check may fail.
func (r run) want(exit int, lines ...string) run {
	r.t.Helper()
	got := r.result()
	if r.exit != exit || got.Exit != exit {
		r.t.Errorf("exit %d (%d in the JSON), want %d", r.exit, got.Exit, exit)
	}
	var named []string
	for _, expected := range lines {
		id, state, _ := strings.Cut(expected, "=")
		named = append(named, id)
		if found := got.line(id); found.Outcome != state && found.Code != state {
			r.t.Errorf("want %s, got %+v", expected, found)
		}
	}
	for _, found := range got.Checks {
		if found.Outcome == "fail" && !slices.Contains(named, found.ID) {
			r.t.Errorf("also failed: %+v", found)
		}
	}
	return r
}

func (r run) shows(texts ...string) run {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("the output lacks %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

func (r run) hides(texts ...string) run {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("the output has %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

func (r run) exits(exit int) run {
	r.t.Helper()
	if r.exit != exit {
		r.t.Errorf("exit %d, want %d:\n%s%s", r.exit, exit, r.stdout, r.stderr)
	}
	return r
}
