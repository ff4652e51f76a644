package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli"
	"botscent/internal/cli/samplesite"
)

func (j job) wantOutputs(t *testing.T, verdict string, exit int) {
	t.Helper()
	if gotVerdict, gotExit := j.output(t, "verdict"), j.output(t, "exit-code"); gotVerdict != verdict || gotExit != strconv.Itoa(exit) {
		t.Errorf("want the outputs %q and %d, got %q and %s", verdict, exit, gotVerdict, gotExit)
	}
}

// startingSite is down for its first two requests.
func startingSite() http.Handler {
	var requests atomic.Int32
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) <= 2 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		samplesite.Healthy().ServeHTTP(w, r)
	})
}

func TestActionEndsAsTheCommandDoes(t *testing.T) {
	healthy, bare := testkit.Serve(t, samplesite.Healthy()), testkit.Serve(t, siteWithoutBotscent())
	for _, test := range []struct {
		name            string
		with            inputs
		exit            int
		verdict, stderr string
	}{
		{"installed", inputs{"url": healthy}, 0, "installed", ""},
		{"broken", inputs{"url": testkit.Serve(t, leakingSite())}, 1, "broken", "::error title=botscent person"},
		{"unverified", inputs{"url": bare}, 2, "unverified", ""},
		{"required", inputs{"url": bare, "require": "reachable, server-half"}, 1, "broken", "::error title=botscent server-half"},
		{"only gives no verdict", inputs{"url": bare, "only": "reachable"}, 0, "", ""},
		{"waits", inputs{"url": testkit.Serve(t, startingSite()), "wait": "1m"}, 0, "installed", "waiting for the page"},
		{"old deploy", inputs{"url": healthy, "expect": "4f2a9c1"}, 1, "broken", "expected-text-missing"},
		{"empty expect", inputs{"url": healthy, "expect": ""}, 64, "", "--expect: the value is empty"},
		{"no url", inputs{}, 64, "", "URL"},
		{"url that looks like a flag", inputs{"url": "--version"}, 64, "", "URL"},
		{"not a boolean", inputs{"url": healthy, "deep": "please"}, 64, "", "--deep"},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.with["no-browser"] = "true"
			run := newJob(t)
			finish(t, run.step(t, "check", test.with)).want(t, test.exit, "", test.stderr)
			run.wantOutputs(t, test.verdict, test.exit)
		})
	}
}

func TestActionStartsTheSite(t *testing.T) {
	const server = `require('node:http').createServer((request, response) => {
  console.log('[botscent] GET localhost' + request.url.split('?')[0] + ' user-agent "' + request.headers['user-agent'] + '"')
  if (request.url.startsWith('/pricing')) console.log('[botscent] verdict agent botscent-check [ua.declared-agent-token]')
  response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hello')
}).listen(0, '127.0.0.1')`
	for path, exit := range map[string]int{"/pricing": 0, "": 2} {
		run := newJob(t)
		writeFile(t, filepath.Join(run.workspace, "source.js"), server)
		with := inputs{"url": path, "start": "cp source.js built.js && node built.js", "no-browser": "true"}
		finish(t, run.step(t, "check", with)).want(t, exit, "server-half", "")
	}
}

func TestActionKeepsInputsAsText(t *testing.T) {
	const awkward = "it's \"two  words\" $(touch ran) `touch ran`; touch ran $HOME * \\n"
	const secret = "secret " + awkward
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got := []string{r.URL.Query().Get("q"), r.Header.Get("X-Plain"), r.Header.Get("X-Id"), r.Header.Get("X-Secret")}
		if want := []string{"$(id)'", awkward, "the-client-id", secret}; !slices.Equal(got, want) {
			t.Errorf("want the query and headers %q, got %q", want, got)
		}
		samplesite.WithHeader("X-Deploy", awkward, samplesite.Healthy()).ServeHTTP(w, r)
	}))
	run := newJob(t)
	step := run.step(t, "check", inputs{
		"url": site + "?q=$(id)'", "expect": awkward, "junit": awkward + ".xml", "no-browser": "true",
		"header": "X-Plain: " + awkward, "header-env": "X-Id=CLIENT_ID\r\n  \nX-Secret=CLIENT_SECRET\n",
	})
	step.Env = append(step.Env, "CLIENT_ID=the-client-id", "CLIENT_SECRET="+secret)
	finish(t, step).want(t, 0, "server-half", "")
	run.wantOutputs(t, "installed", 0)

	if written, _ := os.ReadDir(run.workspace); len(written) != 1 || written[0].Name() != awkward+".xml" {
		t.Errorf("want only the JUnit file in the workspace, got %v", written)
	}
	if summary := testkit.Read(t, run.summary); !strings.Contains(summary, "server-half") {
		t.Errorf("the step summary lacks the checks:\n%s", summary)
	}
}

// Each flag is looked up in the command's help, so a new one fails here until the action has it.
func TestActionPassesEveryFlagOfCheckAndCrawl(t *testing.T) {
	var help strings.Builder
	for _, command := range []string{"check", "crawl"} {
		cli.Run(t.Context(), cli.System{Stdout: &help, Stderr: &help, Getenv: os.Getenv, Environ: os.Environ}, []string{command, "--help"})
	}
	flags := regexp.MustCompile(`(?m)^ {2,6}--([a-z-]+)`).FindAllStringSubmatch(help.String(), -1)
	with := inputs{}
	for _, flag := range flags {
		if name := flag[1]; !slices.Contains(strings.Fields("json version help fix dry yes install interactive"), name) {
			with[name] = name + ` "$(echo ran)" *`
		}
	}
	if len(with) == 0 {
		t.Fatalf("found no flags in\n%s", &help)
	}

	runnerTemp := t.TempDir()
	echo := filepath.Join(runnerTemp, "botscent-action", "botscent")
	writeFile(t, echo, "#!/bin/sh\nprintf '<%s>\\n' \"$@\"\n")
	testkit.Must(t, os.Chmod(echo, executable))
	step := newJob(t).step(t, "check", with)
	step.Env = append(step.Env, "RUNNER_TEMP="+runnerTemp)
	passed := finish(t, step)
	for name, value := range with {
		passed.want(t, 0, "<--"+name+"="+value+">", "")
	}
}

func TestActionInstallsTheGoThatTheModuleNeeds(t *testing.T) {
	minor := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(testkit.Read(t, "../go.mod"))[1]
	if !strings.Contains(testkit.Read(t, "../action.yml"), "go-version: "+minor+".x\n") {
		t.Errorf("action.yml does not install the latest Go %s", minor)
	}
}

func TestActionHasNoExpressionInAScript(t *testing.T) {
	for _, step := range loadAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %s pastes an expression into its script: %s", step.ID, step.Run)
		}
	}
}

func TestActionPassesACancellationOn(t *testing.T) {
	for _, signal := range endingSignals {
		t.Run(signal.String(), func(t *testing.T) {
			run := newJob(t)
			interruptCheck(t, signal, func(url string) *exec.Cmd {
				return run.step(t, "check", inputs{"url": url, "no-browser": "true", "timeout": "5m"})
			}).want(t, 128+int(signal), "", "")
			run.wantOutputs(t, "", 128+int(signal))
		})
	}
}

// In CI the install is already committed, which hides a replaced proxy from a comparison with HEAD alone.
func TestActionFindsACommittedReplacement(t *testing.T) {
	samples := samplesite.Samples()
	sample := samples[slices.IndexFunc(samples, func(s samplesite.Sample) bool { return s.Fault == "replaced-proxy" })]
	run := newJob(t)
	project := filepath.Join(run.workspace, "my shop")
	testkit.Must(t, os.Mkdir(project, 0o777))
	testkit.Must(t, sample.WriteProject(project))
	const commit = "git add . && git -c user.name=test -c user.email=test@example.com commit -m install"
	finish(t, program(t, project, "bash", "-c", commit)).want(t, 0, "", "")

	with := inputs{"url": testkit.Serve(t, sample.Site), "project": "my shop", "no-browser": "true"}
	finish(t, run.step(t, "check", with)).want(t, 1, "", "::error file=proxy.ts,line=1,") // from the repository, not the workspace
	with["base"] = "HEAD"
	finish(t, run.step(t, "check", with)).want(t, 0, "", "")
}
