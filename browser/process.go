package browser

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// pingPatience is how long a Chrome that is merely busy can take to tell its version.
const pingPatience = 2 * time.Second

// process is one start of Chrome.
type process struct {
	options Options
	files   folders
	// kill ends Chrome without waiting for it; wait waits, and sweep ends what it left.
	kill, wait, sweep func()

	session context.Context
	browser *chromedp.Browser
	version cdpbrowser.GetVersionResult
	gate    gate
	// trouble is why it did not start. diedStarting means that it ended by itself, for no reason that
	// would hold the next time too.
	trouble      *Trouble
	diedStarting bool
}

// start returns once Chrome answers or has failed. Chrome ends with ctx. Call stop in any case.
func start(ctx context.Context, options Options) *process {
	ctx, kill := context.WithCancel(ctx)
	p := &process{options: options, kill: kill, wait: func() {}, sweep: func() {}}
	if err := p.files.create(); err != nil {
		p.trouble = &Trouble{NoTempFolder, err.Error()}
		return p
	}
	var command *exec.Cmd
	adopt := chromedp.ModifyCmdFunc(func(made *exec.Cmd) {
		// Every visit opens a window of its own, so the first one would only cost time.
		made.Args = slices.DeleteFunc(made.Args, func(argument string) bool { return argument == "about:blank" })
		command, p.sweep = made, contain(made)
	})
	ctx, p.wait = chromedp.NewExecAllocator(ctx, append(flags(options, p.files), adopt)...)
	// chromedp logs events that it does not know, which must not reach our streams.
	p.session, _ = chromedp.NewContext(ctx, chromedp.WithLogf(func(string, ...any) {}))

	deadline := time.AfterFunc(options.StartTimeout, kill)
	err := chromedp.ListenBrowser(p.session, p.hear) // which starts Chrome
	if err == nil {
		p.browser = chromedp.FromContext(p.session).Browser
		p.version, err = cdp.Call(p.session, p.browser, cdpbrowser.GetVersion, cdp.Empty{})
	}
	switch inTime := deadline.Stop(); {
	case !inTime:
		p.trouble = &Trouble{DidNotStart, "it did not answer within " + options.StartTimeout.String()}
	case err != nil:
		p.trouble = startTrouble(err, command)
		p.diedStarting = p.trouble.Kind == DidNotStart
	}
	return p
}

// stop ends Chrome and removes its files.
func (p *process) stop() error {
	p.kill()
	p.wait()
	p.sweep()
	return p.files.remove()
}

// startTrouble picks from all that Chrome printed the line that says why it ended.
func startTrouble(err error, command *exec.Cmd) *Trouble {
	_, output, printed := strings.Cut(err.Error(), "chrome failed to start:")
	if !printed {
		return &Trouble{DidNotStart, err.Error()}
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for _, line := range lines {
		for _, mark := range []string{"No usable sandbox", "--no-sandbox", "SUID sandbox", "Failed to move to new namespace"} {
			if strings.Contains(line, mark) {
				return &Trouble{NoSandbox, shorten(line)}
			}
		}
	}
	if fatal := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "FATAL") }); fatal >= 0 {
		return &Trouble{DidNotStart, shorten(lines[fatal])}
	}
	return &Trouble{DidNotStart, cmp.Or(shorten(lines[len(lines)-1]), "it ended without a message ("+command.ProcessState.String()+")")}
}

// lost reports whether a Chrome that did start is gone.
func (p *process) lost() bool {
	if p.trouble != nil {
		return false
	}
	select {
	case <-p.browser.LostConnection:
		return true
	default:
		return p.session.Err() != nil
	}
}

// answers tells a page that hangs from a Chrome that hangs, and ends the latter.
func (p *process) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingPatience)
	defer cancel()
	_, err := cdp.Call(ctx, p.browser, cdpbrowser.GetVersion, cdp.Empty{})
	if errors.Is(err, context.DeadlineExceeded) {
		p.kill()
	}
	return err == nil
}
