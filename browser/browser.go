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

	// lifetime ends at Close.
	lifetime context.Context
	end      context.CancelFunc

	// mu is held while Chrome starts or stops.
	mu     sync.Mutex
	chrome *process
}

// New returns a Browser that has not started yet. Close it.
func New(options Options) *Browser {
	options.StartTimeout = max(options.StartTimeout, minStartTime)
	lifetime, end := context.WithCancel(context.Background())
	return &Browser{options: options, lifetime: lifetime, end: end}
}

// Close ends Chrome and removes its files. It also ends a start that is under way.
func (b *Browser) Close() error {
	b.end()
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.stopChrome()
}

func (b *Browser) stopChrome() error {
	last := b.chrome
	if last == nil {
		return nil
	}
	b.chrome = nil
	return last.stop()
}

// running returns the Chrome to use, started if there is none or the last is lost.
func (b *Browser) running() (*process, *Trouble) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.chrome != nil && !b.chrome.lost() {
		return b.chrome, b.chrome.trouble
	}
	for range maxStarts {
		if err := b.lifetime.Err(); err != nil {
			return nil, &Trouble{DidNotStart, err.Error()}
		}
		_ = b.stopChrome() // its files cost no result; Close reports those of the last Chrome
		if b.chrome = start(b.lifetime, b.options); !b.chrome.diedStarting {
			break
		}
	}
	return b.chrome, b.chrome.trouble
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
// The tab lasts until ctx ends. Close the result.
func (b *Browser) Prepare(ctx context.Context, visit Visit) *Pending {
	ctx, cancel := context.WithCancel(ctx)
	pending := &Pending{browser: b, visit: visit, cancel: cancel, ready: make(chan struct{})}
	go func() {
		defer close(pending.ready)
		var chrome *process
		if chrome, pending.trouble = b.running(); pending.trouble == nil {
			pending.tab, pending.trouble = openTab(ctx, chrome, visit)
		}
	}()
	return pending
}

// Close gives up the tab, whether or not it was read. It returns at once: nothing waits for a tab that hangs.
func (p *Pending) Close() { p.cancel() }

// Read visits the page, once more after a transient answer or one that a development server took back.
func (p *Pending) Read(ctx context.Context) Page {
	b := p.browser
	b.turn.RLock()
	seen := p.attempt(ctx, nil)
	if (seen.rebundled && !seen.Instance.good()) || seen.asVisit().AwaitRetry(ctx) {
		seen = b.Prepare(ctx, p.visit).attempt(ctx, seen.Loads)
	}
	b.turn.RUnlock()
	if b.options.Shared && seen.Trouble != nil && seen.Trouble.Kind == BrowserDied && ctx.Err() == nil {
		// Any of the open pages may have done it. Alone, only the guilty one does it again.
		b.turn.Lock()
		defer b.turn.Unlock()
		return b.Prepare(ctx, p.visit).attempt(ctx, seen.Loads)
	}
	return seen
}

// attempt uses up the tab. The loads of earlier attempts stay in front.
func (p *Pending) attempt(ctx context.Context, earlier []Load) (seen Page) {
	defer p.Close()
	select {
	case <-ctx.Done():
		seen.Trouble = &Trouble{DidNotStart, ctx.Err().Error()}
	case <-p.ready:
		if seen.Trouble = p.trouble; p.tab != nil {
			seen = p.tab.read(ctx)
		}
	}
	seen.Loads = slices.Concat(earlier, seen.Loads)
	return seen
}

// asVisit lets the HTTP client's rule decide which answers are worth a retry.
func (p Page) asVisit() probe.Visit {
	resets := []string{"net::ERR_CONNECTION_RESET", "net::ERR_CONNECTION_CLOSED", "net::ERR_EMPTY_RESPONSE"}
	if p.Trouble != nil && slices.Contains(resets, p.Trouble.Reason) {
		return probe.Visit{Failure: &probe.Failure{Kind: probe.Reset}}
	}
	return probe.Visit{Response: p.Document}
}
