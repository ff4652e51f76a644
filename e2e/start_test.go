package e2e

import (
	"strings"
	"syscall"
	"testing"

	"botscent/internal/base/testkit"
)

// loggingServer reads its project once, as a built site does, and logs as the library does where the project has the adapter.
const loggingServer = `
const installed = require('fs').readFileSync('app.js', 'utf8').includes('botscent/express')
const server = require('http').createServer((request, response) => {
  const path = request.url.split('?')[0], agent = request.headers['user-agent'] ?? ''
  if (installed && process.env.BOTSCENT_DEBUG && !path.startsWith('/static/')) {
    console.log('[botscent] GET ' + request.headers.host + path + ' user-agent ' + JSON.stringify(agent))
    console.log('[botscent] verdict ' + (agent.includes('botscent-check/') ? 'agent botscent-check [ua.declared-agent-token]' : 'human []'))
  }
  response.writeHead(/robots|sitemap/.test(path) ? 404 : 200, { 'content-type': 'text/html' }).end('<a href="/static/about">About</a>')
})
server.listen(0, '127.0.0.1', () => console.log('Local: http://127.0.0.1:' + server.address().port))
`

func startable(t *testing.T, adapter string) *shell {
	s := newShell(t)
	testkit.Write(t, s.dir, testkit.Files{
		"package.json": `{"type": "module", "main": "app.js", "scripts": {"dev": "node serve.cjs"}, "dependencies": {"express": "5.1.0", "botscent": "1.0.1"}}`,
		"serve.cjs":    loggingServer,
		"app.js":       "import express from 'express'\n" + strings.Replace(adapter, "APP", "const app = express()", 1) + "\napp.listen(3000)\n",
	})
	return s
}

const withAdapter = "import { botscent } from 'botscent/express'\nAPP\napp.use(botscent())"

func TestDevProvesTheServerHalfOfTheCheckedPageFromTheLog(t *testing.T) {
	t.Parallel()
	s := startable(t, withAdapter)
	s.run("check", "--dev", "--json", "--no-browser").want(0, "server-half=pass", "entry=skipped").shows("npm run dev", "the server's log").hides("transport: 'always'")
	s.run("check", "/static/about", "--dev", "--json", "--no-browser").want(2, "server-half=unknown")
	s.run("check", "--start", "node serve.cjs", "--json", "--no-browser").want(0)
	if saved := strings.Count(s.run("status", "--json").stdout, `"verdict": "installed"`); saved != 3 {
		t.Errorf("the two starts of / are not one result with two runs: installed %d times", saved)
	}
	s.run("crawl", "--dev", "--no-browser").exits(2).shows("Server half confirmed on 1", "/static/about")
	s.run("doctor").shows("--dev would run npm run dev")
	s.run("check").exits(64).shows("--dev")
}

func TestRemedyIsFixedOnceANewStartShowsIt(t *testing.T) {
	t.Parallel()
	startable(t, "APP").run("check", "--dev", "--fix", "--json", "--no-browser").want(0, "server-half=pass", "adapters=pass").shows(`"state": "fixed"`, `"restarted": true`)
}

func TestLastLinesOfAServerThatFailsGoToStderrAlone(t *testing.T) {
	t.Parallel()
	got := startable(t, withAdapter).run("check", "--start", "echo cannot-$((6*7)) >&2; exit 3", "--json", "--report").want(1, "reachable=server-did-not-start")
	if !strings.Contains(got.stderr, "cannot-42") || strings.Contains(got.stdout, "cannot-42") {
		t.Errorf("stderr is %q, and stdout %s", got.stderr, got.stdout)
	}
}

func TestAnotherServerIsNeverCheckedInTheStartedOnesPlace(t *testing.T) {
	t.Parallel()
	startable(t, withAdapter).run("check", testkit.Serve(t, installed("")), "--dev").exits(64).shows("already answers")
}

func TestNoStartedProcessOutlivesASignal(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		s := startable(t, withAdapter)
		command := s.command("check", "--start", `setsid node serve.cjs "$TMPDIR/" & node serve.cjs "$TMPDIR/"`, "--no-browser", "--expect", "never", "--wait", "1m")
		testkit.Must(t, command.Start())
		eventually(t, "both servers to run", func() bool { return len(s.processes()) >= 2 })
		testkit.Must(t, command.Process.Signal(signal))
		_ = command.Wait() // it ends by the signal
		eventually(t, "the processes to end", func() bool { return len(s.processes()) == 0 })
	}
}
