package browser

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync"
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
	// kill ends Chrome without waiting for it; stop waits.
	kill context.CancelFunc
	// started is closed once the fields below are final.
	started            chan struct{}
	session            context.Context
	folders            folders
	command            *exec.Cmd
	unfilter           func()
	product, userAgent string
	err                error
	// diedStarting means that it ended by itself, for no reason that would hold the next time too.
	diedStarting bool

	gate gate
	stop func() error
}

// start returns at once; Chrome comes up in the background.
func start(options Options) *process {
	lifetime, kill := context.WithCancel(context.Background())
	p := &process{options: options, kill: kill, started: make(chan struct{})}
	wait := func() {}
	p.stop = sync.OnceValue(func() error {
		kill()
		<-p.started
		wait()
		if p.command != nil {
			killTree(p.command) // children can outlive a Chrome that died by itself
			p.unfilter()
		}
		return p.folders.remove()
	})
	go func() {
		defer close(p.started)
		if p.folders, p.err = makeFolders(); p.err != nil {
			return
		}
		var allocator context.Context
		allocator, wait = chromedp.NewExecAllocator(lifetime, append(flags(options, p.folders), chromedp.ModifyCmdFunc(p.adopt))...)
		// chromedp logs events that it does not know, which must not reach our streams.
		p.session, _ = chromedp.NewContext(allocator, chromedp.WithLogf(func(string, ...any) {}))
		p.err = p.connect()
	}()
	return p
}

func (p *process) adopt(command *exec.Cmd) {
	p.command = command
	// Every visit opens a window of its own, so the first one would only cost time.
	command.Args = slices.DeleteFunc(command.Args, func(argument string) bool { return argument == "about:blank" })
	command.Cancel = func() error { killTree(command); return nil }
	isolate(command)
	p.unfilter = filterEvents(command)
}

func (p *process) connect() error {
	deadline := time.AfterFunc(p.options.StartTimeout, p.kill)
	version, err := chromedp.CallBrowser(p.session, cdpbrowser.GetVersion, cdp.Empty{})
	switch inTime := deadline.Stop(); {
	case !inTime:
		return &Trouble{DidNotStart, "it did not answer within " + p.options.StartTimeout.String()}
	case err != nil:
		trouble := p.startTrouble(err)
		p.diedStarting = trouble.Kind == DidNotStart
		return trouble
	}
	p.product, p.userAgent = version.Product, version.UserAgent
	return nil
}

// startTrouble picks from all that Chrome printed the line that says why it ended.
func (p *process) startTrouble(err error) *Trouble {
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
	if last := lines[len(lines)-1]; last != "" {
		return &Trouble{DidNotStart, shorten(last)}
	}
	return &Trouble{DidNotStart, "it ended without a message (" + p.command.ProcessState.String() + ")"}
}

func (p *process) ready(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.started:
		return p.err
	}
}

// lost reports whether a Chrome that did start is gone.
func (p *process) lost() bool {
	select {
	case <-p.started:
	default:
		return false
	}
	if p.err != nil {
		return false
	}
	select {
	case <-chromedp.FromContext(p.session).Browser.LostConnection:
		return true
	default:
		return p.session.Err() != nil
	}
}

// answers tells a page that hangs from a Chrome that hangs, and ends the latter.
func (p *process) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingPatience)
	defer cancel()
	_, err := cdp.Call(ctx, chromedp.FromContext(p.session).Browser, cdpbrowser.GetVersion, cdp.Empty{})
	if errors.Is(err, context.DeadlineExceeded) {
		p.kill()
	}
	return err == nil
}
