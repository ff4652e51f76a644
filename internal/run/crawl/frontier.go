package crawl

import (
	"strings"
	"sync"
)

// maxKnownBytes bounds the addresses that a crawl remembers. A map takes bytesPerEntry more for each.
const maxKnownBytes, bytesPerEntry = 32 << 20, 64

// state is how far a path has come.
type state int8

const (
	unknown state = iota
	queued
	done
)

// frontier hands out the paths that are still to be checked, in turn from each section. A path may have a query.
type frontier struct {
	// limit is the most pages, and spare how many of the last wait until no page can still show new links.
	limit, spare int

	mu      sync.Mutex
	changed *sync.Cond
	known   map[string]state
	bytes   int
	waiting map[string][]string // by section
	sizes   map[string]int      // of all that a section was given
	turns   []string            // the sections that have paths waiting
	// taken counts the paths that are, or may turn out to be, pages. unread are those whose links are not known yet.
	taken, unread, misses int
	dropped, closed       bool
}

func newFrontier(limit, jobs int) *frontier {
	f := &frontier{limit: limit, spare: 2 * jobs, known: map[string]state{}, waiting: map[string][]string{}, sizes: map[string]int{}}
	f.changed = sync.NewCond(&f.mu)
	return f
}

// sectionOf takes the pages at the top for one section, so that a thousand of them starve no folder.
func sectionOf(path string) string {
	path, _, _ = strings.Cut(path, "?")
	first, _, isFolder := strings.Cut(strings.Trim(path, "/"), "/")
	if !isFolder {
		return ""
	}
	return first
}

// maxMisses bounds the requests for paths that turn out to be no pages.
func (f *frontier) maxMisses() int { return 2*f.limit + 1000 }

// start counts the start page, which has these paths.
func (f *frontier) start(paths ...string) {
	for _, path := range paths {
		f.pass(path)
	}
	f.taken = 1
}

// pass remembers a path that is not to be handed out, and reports whether it is new.
func (f *frontier) pass(path string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.remember(path, done)
}

func (f *frontier) stateOf(path string) state {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.known[path]
}

func (f *frontier) knows(path string) bool { return f.stateOf(path) != unknown }

func (f *frontier) remember(path string, as state) bool {
	if f.known[path] != unknown {
		return false
	}
	if f.bytes += len(path) + bytesPerEntry; f.bytes > maxKnownBytes {
		f.dropped = true
		return false
	}
	f.known[path] = as
	return true
}

// add queues a path unless it is known, or its section has more than can ever be taken.
func (f *frontier) add(path string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	section := sectionOf(path)
	if f.known[path] == unknown && f.sizes[section] >= f.limit+f.maxMisses() {
		f.dropped = true
		return
	}
	if !f.remember(path, queued) {
		return
	}
	if len(f.waiting[section]) == 0 {
		f.turns = append(f.turns, section)
		// One that is found late does not wait behind all the others.
		if last := len(f.turns) - 1; f.sizes[section] == 0 && f.taken > 1 {
			f.turns[0], f.turns[last] = f.turns[last], f.turns[0]
		}
	}
	f.waiting[section], f.sizes[section] = append(f.waiting[section], path), f.sizes[section]+1
	f.changed.Signal()
}

// take waits for a path, and is false when no more will come. Call read once the path's links are added.
func (f *frontier) take() (string, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for !f.closed && f.unread > 0 && (len(f.turns) == 0 || f.taken >= f.limit-f.spare) {
		f.changed.Wait()
	}
	if f.closed || len(f.turns) == 0 || f.taken >= f.limit || f.misses >= f.maxMisses() {
		return "", false
	}
	section := f.turns[0]
	path := f.waiting[section][0]
	if f.turns, f.waiting[section] = f.turns[1:], f.waiting[section][1:]; len(f.waiting[section]) > 0 {
		f.turns = append(f.turns, section)
	}
	f.known[path] = done
	f.taken, f.unread = f.taken+1, f.unread+1
	return path, true
}

func (f *frontier) read(isPage bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unread--; !isPage {
		f.taken, f.misses = f.taken-1, f.misses+1
	}
	f.changed.Broadcast()
}

func (f *frontier) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	f.changed.Broadcast()
}

func (f *frontier) knownPages() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return max(len(f.known)-f.misses, f.taken)
}

// hasLeftovers reports, once the crawl has ended, whether any path was not handed out.
func (f *frontier) hasLeftovers() bool { return len(f.turns) > 0 || f.dropped }
