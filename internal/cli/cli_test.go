package cli

import (
	"cmp"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"botscent/report"
)

const secret = "hunter2pass"

func invoke(t *testing.T, env map[string]string, args ...string) (exit report.ExitCode, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	env = maps.Collect(maps.All(env))
	env["BOTSCENT_STATE_DIR"] = cmp.Or(env["BOTSCENT_STATE_DIR"], t.TempDir())
	exit = Run(t.Context(), System{
		Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs,
		Getenv: func(name string) string { return env[name] }, Environ: func() []string { return []string{"TOKEN=" + secret} },
	}, args)
	return exit, out.String(), errs.String()
}

func TestVersionIsPrintedWhateverTheOperands(t *testing.T) {
	for _, name := range commandNames() {
		if exit, stdout, stderr := invoke(t, nil, name, "one", "two", "--version"); exit != report.ExitOK || stdout != Version+"\n" {
			t.Errorf("%s: exit %d, printed %q, and said %q", name, exit, stdout, stderr)
		}
	}
}

func TestUsageErrorsNameTheNextStepAndSendNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	defer server.Close()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("list.yaml", []byte("sites:\n  - {name: shop, url: '"+server.URL+"', project: gone}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"":                                                  "botscent --help",
		"chekc URL":                                         "did you mean check?",
		"--versiom":                                         "did you mean --version?",
		"--json check URL":                                  "flags go after the command",
		"http://ci:SECRET@a.example/?SECRET":                "botscent check http://a.example/",
		"check":                                             "needs a URL",
		"check URL SECRET":                                  "takes one URL",
		"check ci:SECRET@localhost:3000":                    "did you mean http://localhost:3000",
		"check URL --no-brwoser":                            "did you mean --no-browser?",
		"check URL -json":                                   "did you mean --json?",
		"check URL --heder=SECRET":                          "did you mean --header?",
		"check URL -HSECRET":                                "unknown flag -H",
		"check URL --origin":                                "--origin needs a value",
		"check URL --origin=ftp://a:SECRET@b":               "--origin: the URL's scheme",
		"check URL --junit --json":                          "its value is missing",
		"check URL --junit --header=X-Key:SECRET":           "put it before --header",
		"check URL --timeout=5":                             "did you mean 5s?",
		"check URL --timeout=0s":                            "above zero",
		"check URL --expect=":                               "the value is empty",
		"check URL --require=entry,sever-half":              "did you mean server-half?",
		"check URL --only=entry --require=cache":            "--only leaves out",
		"check URL --header=SECRET":                         "'Name: value'",
		"check URL --header=User-Agent:SECRET":              "sets User-Agent itself",
		"check URL --header=X-Key:":                         "X-Key has no value",
		"check URL --header-env=X-Key=BYPASS":               "BYPASS is unset or empty",
		"check URL --header-env=X-Key=SECRET":               "not its value",
		"check URL --header-env=X-Key=a-SECRET":             "not its value",
		"check URL --chrome=./gone":                         "./gone does not exist",
		"check URL --base=main":                             "--project",
		"check URL --project=gone":                          "gone",
		"check URL --junit=list.yaml/a.xml":                 "name a file that can be written",
		"demo leaking":                                      "did you mean leaking-cache?",
		"sweep":                                             "sites.yaml",
		"sweep list.yaml --junit=list.yaml":                 "would destroy it",
		"check URL --deep --no-deep":                        "contradict",
		"check URL --accept=no-store-mising":                "did you mean no-store-missing?",
		"check URL --guarded=//other.example/":              "starts with one slash",
		"check URL --guarded=/a --only=entry":               "--only leaves out",
		"check --only=adapters,entry":                       "needs a URL",
		"check --only=adapters --guarded=/a":                "needs a site",
		"check URL --header-env=X=Zx81Zx81Zx81Zx81Zx81Zx81": "not its value",
		"completion":                                        "choose from bash",
		"completion zhs":                                    "did you mean zsh?",
		"help chekc":                                        "did you mean check?",
		"sweep list.yaml --site=shpo":                       "did you mean shop?",
		"sweep list.yaml --jobs=0":                          "from 1 to 64",
		"sweep list.yaml --dry":                             "add --github",
		"sweep list.yaml --github=acme/sites":               "GITHUB_TOKEN",
		"check URL --no-browser --json=\x1b[2J::":           "does not take that value",
	} {
		exit, stdout, stderr := invoke(t, nil, strings.Fields(strings.NewReplacer("URL", server.URL, "SECRET", secret).Replace(line))...)
		if exit != report.ExitUsage || stdout != "" || !strings.Contains(stderr, want) || strings.Contains(stderr, secret) || strings.Contains(stderr, "\x1b") {
			t.Errorf("botscent %s: exit %d, stdout %q, stderr %q; want %q", line, exit, stdout, stderr, want)
		}
	}
	if exit, _, stderr := invoke(t, map[string]string{"HTTPS_PROXY": "ftp://ci:" + secret + "@a"}, "check", server.URL); exit != report.ExitUsage || !strings.Contains(stderr, "HTTPS_PROXY is not") {
		t.Errorf("a bad proxy: exit %d, %q", exit, stderr)
	}
}

func TestHelpHasExamples(t *testing.T) {
	for _, name := range commandNames() {
		exit, help, _ := invoke(t, nil, name, "--help")
		if _, viaHelp, _ := invoke(t, nil, "help", name); exit != 0 || help != viaHelp || !strings.Contains(help, "Examples:\n  botscent "+name) {
			t.Errorf("%s --help: exit %d\n%s", name, exit, help)
		}
	}
}
