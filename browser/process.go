package browser

import (
	"cmp"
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
	// kill ends Chrome without waiting for it; stop waits, and removes its files.
	kill context.CancelFunc
	stop func() error
	gate gate

	// started is closed once the fields below are final.
	started chan struct{}
	session context.Context
	browser *chromedp.Browser
	version cdpbrowser.GetVersionResult
	// trouble is why it did not start. diedStarting means that it ended by itself, for no reason that
	// would hold the next time too.
	trouble      *Trouble
	diedStarting bool
}

// start returns at once; Chrome comes up in the background.
func start(options Options) *process {
	lifetime, kill := context.WithCancel(context.Background())
	p := &process{options: options, kill: kill, started: make(chan struct{})}
	var files folders
	wait, sweep := func() {}, func() {}
	p.stop = sync.OnceValue(func() error {
		kill()
		<-p.started
		wait()
		sweep()
		return files.remove()
	})
	go func() {
		defer close(p.started)
		if err := files.create(); err != nil {
			p.trouble = &Trouble{NoTempFolder, err.Error()}
			return
		}
		var command *exec.Cmd
		adopt := chromedp.ModifyCmdFunc(func(made *exec.Cmd) {
			// Every visit opens a window of its own, so the first one would only cost time.
			made.Args = slices.DeleteFunc(made.Args, func(argument string) bool { return argument == "about:blank" })
			command, sweep = made, contain(made)
		})
		var allocator context.Context
		allocator, wait = chromedp.NewExecAllocator(lifetime, append(flags(options, files), adopt)...)
		// chromedp logs events that it does not know, which must not reach our streams.
		p.session, _ = chromedp.NewContext(allocator, chromedp.WithLogf(func(string, ...any) {}))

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
	}()
	return p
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
	return isClosed(p.started) && p.trouble == nil && (isClosed(p.browser.LostConnection) || p.session.Err() != nil)
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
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
