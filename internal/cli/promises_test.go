package cli

import (
	"bytes"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/spf13/cobra"

	"botscent/internal/base/testkit"
	"botscent/internal/checks"
	"botscent/internal/cli/samplesite"
	"botscent/report"
)

var released = filepath.Join("..", "..", "testdata", "released")

func TestNoReleasedFlagOrCodeIsGone(t *testing.T) {
	var exit report.ExitCode
	root := newRoot(System{}, "", &exit)
	for line := range strings.Lines(testkit.Read(t, released, "flags.txt")) {
		name, flag, _ := strings.Cut(strings.TrimSpace(line), " --")
		at := slices.IndexFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == name })
		if at < 0 || root.Commands()[at].Flags().Lookup(flag) == nil {
			t.Errorf("botscent %s --%s is gone", name, flag)
		}
	}
	for code := range strings.FieldsSeq(testkit.Read(t, released, "codes.txt")) {
		if !slices.Contains(checks.Codes(), report.Code(code)) {
			t.Errorf("the code %s is gone", code)
		}
	}
}

// leaves flattens a JSON value into its paths, each with its value.
func leaves(t *testing.T, text string) []string {
	t.Helper()
	var walk func(path string, raw json.RawMessage) []string
	walk = func(path string, raw json.RawMessage) (found []string) {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		var scalar any
		switch {
		case json.Unmarshal(raw, &object) == nil:
			for key, value := range object {
				found = append(found, walk(path+"."+key, value)...)
			}
		case json.Unmarshal(raw, &list) == nil:
			for i, value := range list {
				found = append(found, walk(path+"."+string(rune('a'+i)), value)...)
			}
		default:
			testkit.Must(t, json.Unmarshal(raw, &scalar))
			canonical, _ := json.Marshal(scalar)
			found = []string{path + "=" + string(canonical)}
		}
		return found
	}
	return walk("", []byte(text))
}

func TestReleasedResultsReadBackWhole(t *testing.T) {
	for _, name := range []string{"check.json", "check-no-browser.json", "check-only.json", "sweep.json", "0.2.0/check.json", "0.2.0/crawl.json", "0.2.0/sweep.json"} {
		stored := testkit.Read(t, released, name)
		var again bytes.Buffer
		switch filepath.Base(name) {
		case "sweep.json":
			sweep, err := report.ReadSweep([]byte(stored))
			testkit.Must(t, err)
			testkit.Must(t, report.WriteJSON(&again, sweep))
		default:
			result, err := report.ReadResult([]byte(stored))
			testkit.Must(t, err)
			testkit.Must(t, report.WriteJSON(&again, result))
		}
		now := leaves(t, again.String())
		for _, leaf := range leaves(t, stored) {
			if !slices.Contains(now, leaf) && !strings.HasPrefix(leaf, ".report=") && !strings.HasSuffix(leaf, ".format=2") { // the block is a view, made anew
				t.Errorf("%s lost %s", name, leaf)
			}
		}
	}
}

func TestOutputFitsTheReleasedSchemaAndTodays(t *testing.T) {
	list := filepath.Join(t.TempDir(), "sites.txt")
	testkit.Write(t, filepath.Dir(list), testkit.Files{"sites.txt": testkit.Serve(t, samplesite.Healthy()) + "\n" + testkit.Serve(t, http.NotFoundHandler())})
	for _, args := range [][]string{{"demo", "replaced-proxy", "--report"}, {"demo", "leaking-cache"}, {"sweep", list, "--report"}} {
		_, stdout, stderr := invoke(t, nil, append(args, "--no-browser", "--json")...)
		output, err := jsonschema.UnmarshalJSON(strings.NewReader(stdout))
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, stderr)
		}
		for _, schema := range []string{filepath.Join(released, "schema.json"), "../../docs/schema.json"} {
			if err := jsonschema.NewCompiler().MustCompile(schema).Validate(output); err != nil {
				t.Errorf("%v: %v", args, err)
			}
		}
		output, err = jsonschema.UnmarshalJSON(strings.NewReader(strings.Replace(stdout, `"outcome":`, `"surprise": 1, "outcome":`, 1)))
		if err != nil || jsonschema.NewCompiler().MustCompile("../../docs/schema.json").Validate(output) == nil {
			t.Errorf("%v: the schema takes a field that it does not list (%v)", args, err)
		}
	}
}
