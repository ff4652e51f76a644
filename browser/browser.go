package browser

import (
	"context"
	"net/url"
	"slices"
	"sync"
	"time"

	"botscent/probe"
)

// minStartTime keeps a short --timeout, meant for the site, from cutting off Chrome's own start.
const minStartTime = 3 * time.Second

// maxStarts is how often in a row a Chrome that dies at its start is tried.
const maxStarts = 3

// Options are the settings of one Chrome, shared by all of its visits.
type Options struct {
	Path      string
	NoSandbox bool
	Insecure  bool
	Proxy     probe.Proxy
	// StartTimeout bounds the start of Chrome and the opening of a tab.
	StartTimeout time.Duration
	// Shared says that visits run side by side, so that one can suffer from what another did to Chrome.
	Shared    bool
	DevServer DevServer
}

// Visit describes one page to read.
type Visit struct {
	URL         *url.URL
	Credentials probe.Credentials
	Timeout     time.Duration
	// Detour, which may be nil, gives the URL that the server is asked for in place of a page of the site:
	// for URL itself and its redirects, and for each navigation, frame, pop-up and prefetch that the page starts.
	Detour func(*url.URL) *url.URL
	// RealTime turns off the virtual clock.
	RealTime bool
	// OnIdle, which may be nil, is called when the page only waits out its real two seconds. It can be called more than once.
	OnIdle func()
}

// DevServer says how to bear with a development server. The zero value takes no server for one.
type DevServer struct {
	// Shows reports whether only a page from a development server asks for this script or socket.
	Shows func(*url.URL) bool
	// Timeout takes the place of a shorter one of the visit while such a server compiles a script.
	Timeout time.Duration
}

// Browser is a Chrome that starts when it is first needed, and again if it dies. It is safe for
// concurrent use.
type Browser struct {
	options Options
	// turn is held for reading by every visit, and for writing by one that must run alone.
	turn sync.RWMutex

	mu     sync.Mutex
	chrome *process
	closed bool
	// failedStarts counts those since the last Chrome that came up.
	failedStarts int
}

// New returns a Browser that has not started yet. Close it.
func New(options Options) *Browser {
	options.StartTimeout = max(options.StartTimeout, minStartTime)
	return &Browser{options: options}
}

// Close ends Chrome and removes its files. It also ends a start that is under way.
func (b *Browser) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	if b.chrome == nil {
		return nil
	}
	return b.chrome.stop()
}

// running returns the Chrome to use, started if need be.
func (b *Browser) running(ctx context.Context) (*process, *Trouble) {
	var failed *process
	for {
		chrome := b.current(failed)
		if chrome == nil {
			return nil, &Trouble{DidNotStart, context.Canceled.Error()}
		}
		select {
		case <-ctx.Done():
			return nil, &Trouble{DidNotStart, ctx.Err().Error()}
		case <-chrome.started:
		}
		if !chrome.diedStarting || chrome == failed || ctx.Err() != nil {
			return chrome, chrome.trouble
		}
		failed = chrome
	}
}

// current replaces a Chrome that is lost, or that is the failed one while tries are left. It is nil after Close.
func (b *Browser) current(failed *process) *process {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
		return nil
	case b.chrome == nil:
	case b.chrome.lost():
		b.failedStarts = 0
	case b.chrome == failed && b.failedStarts+1 < maxStarts:
		b.failedStarts++
	default:
		return b.chrome
	}
	if b.chrome != nil {
		_ = b.chrome.stop() // its files cost no result; Close reports those of the last Chrome
	}
	b.chrome = start(b.options)
	return b.chrome
}

// Pending is a visit whose Chrome and tab are being prepared.
type Pending struct {
	browser *Browser
	visit   Visit
	cancel  context.CancelFunc
	// ready is closed once there is a tab, or trouble.
	ready   chan struct{}
	tab     *tab
	trouble *Trouble
}

// Prepare starts Chrome and opens a blank tab in the background. The site sees nothing until Read.
// Close the result.
func (b *Browser) Prepare(ctx context.Context, visit Visit) *Pending {
	ctx, cancel := context.WithCancel(ctx)
	pending := &Pending{browser: b, visit: visit, cancel: cancel, ready: make(chan struct{})}
	go func() {
		defer close(pending.ready)
		pending.tab, pending.trouble = b.open(ctx, visit)
	}()
	return pending
}

// Close gives up the tab, whether or not it was read.
func (p *Pending) Close() {
	p.cancel()
	<-p.ready
	if p.tab != nil {
		p.tab.close()
	}
}

// Read visits the page, once more after a transient answer or one that a development server took back.
func (p *Pending) Read(ctx context.Context) Page {
	<-p.ready
	b := p.browser
	b.turn.RLock()
	seen := Page{Trouble: p.trouble}
	if p.tab != nil {
		seen = p.tab.read(ctx)
	}
	if (seen.rebundled && !seen.Instance.good()) || seen.asVisit().AwaitRetry(ctx) {
		seen = p.readAgain(ctx, seen)
	}
	b.turn.RUnlock()
	if b.options.Shared && seen.Trouble != nil && seen.Trouble.Kind == BrowserDied && ctx.Err() == nil {
		// Any of the open pages may have done it. Alone, only the guilty one does it again.
		b.turn.Lock()
		defer b.turn.Unlock()
		return p.readAgain(ctx, seen)
	}
	return seen
}

// readAgain takes a new tab, and keeps the loads of the earlier attempt in front.
func (p *Pending) readAgain(ctx context.Context, earlier Page) Page {
	opened, trouble := p.browser.open(ctx, p.visit)
	seen := Page{Trouble: trouble}
	if opened != nil {
		seen = opened.read(ctx)
	}
	seen.Loads = slices.Concat(earlier.Loads, seen.Loads)
	return seen
}

func (b *Browser) open(ctx context.Context, visit Visit) (*tab, *Trouble) {
	chrome, trouble := b.running(ctx)
	if trouble != nil {
		return nil, trouble
	}
	opening, cancel := context.WithTimeout(ctx, b.options.StartTimeout)
	defer cancel()
	opened, err := openTab(opening, chrome, visit)
	switch {
	case err == nil:
		return opened, nil
	case ctx.Err() == nil && !chrome.answers(ctx):
		return nil, &Trouble{Kind: BrowserDied}
	default:
		return nil, &Trouble{DidNotStart, "Chrome opened no tab: " + err.Error()}
	}
}

// asVisit lets the HTTP client's rule decide which answers are worth a retry.
func (p Page) asVisit() probe.Visit {
	resets := []string{"net::ERR_CONNECTION_RESET", "net::ERR_CONNECTION_CLOSED", "net::ERR_EMPTY_RESPONSE"}
	if p.Trouble != nil && slices.Contains(resets, p.Trouble.Reason) {
		return probe.Visit{Failure: &probe.Failure{Kind: probe.Reset}}
	}
	return probe.Visit{Response: p.Document}
}
