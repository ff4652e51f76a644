// Package githubtest is a loopback stand-in for the part of GitHub's REST API that a sweep uses.
// It pages, mixes pull requests into the issue list, and enforces the size and creation limits.
package githubtest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The one repository and the one token that the server knows.
const (
	Repo  = "acme/sites"
	Token = "stand-in-token"
)

// ActionsBot is the account behind a workflow's token. A login that ends in [bot] is an app's.
const ActionsBot = "github-actions[bot]"

// Issue is an issue or a pull request.
type Issue struct {
	Number      int
	Title       string
	Body        string
	Author      string
	Closed      bool
	ClosedAt    time.Time `json:",omitzero"`
	StateReason string
	PullRequest bool
	Comments    []Comment
}

// Comment is a comment on an issue.
type Comment struct {
	Author string
	Body   string
}

// Request is a request that the server received, whatever it answered.
type Request struct {
	Method string
	Path   string
	At     time.Time
}

// Interceptor answers a request in the server's place. It may hand the request on to github.
type Interceptor func(w http.ResponseWriter, r *http.Request, github http.Handler)

// Server is safe for concurrent use.
type Server struct {
	// URL is the value for GITHUB_API_URL. The same routes are served under /api/v3.
	URL string

	mu          sync.Mutex
	issues      []Issue
	requests    []Request
	creations   []time.Time
	account     string
	now         func() time.Time
	interceptor Interceptor
}

// New starts an empty repository, whose token acts as ActionsBot. It stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{account: ActionsBot, now: time.Now}
	github := s.routes()
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		now, interceptor := s.now(), s.interceptor
		s.requests = append(s.requests, Request{Method: r.Method, Path: r.URL.Path, At: now})
		s.mu.Unlock()
		w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
		if interceptor != nil {
			interceptor(w, r, github)
			return
		}
		github.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	return s
}

// ActAs makes the token belong to another account.
func (s *Server) ActAs(login string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.account = login
}

// SetClock replaces the clock by which limits are counted.
func (s *Server) SetClock(now func() time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = now
}

// Intercept puts a fault in front of every request; nil removes it.
func (s *Server) Intercept(interceptor Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interceptor = interceptor
}

// Add files an issue as someone else would, and returns its number.
func (s *Server) Add(issue Issue) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(issue).Number
}

func (s *Server) add(issue Issue) Issue {
	issue.Number = len(s.issues) + 1
	s.issues = append(s.issues, issue)
	return issue
}

// Edit changes an issue as someone else would.
func (s *Server) Edit(number int, change func(*Issue)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.issues[number-1])
}

// Issues returns a copy of every issue, open or closed. Number N is at index N-1.
func (s *Server) Issues() []Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	issues := slices.Clone(s.issues)
	for i := range issues {
		issues[i].Comments = slices.Clone(issues[i].Comments)
	}
	return issues
}

// Open returns the open issues whose title starts with prefix, oldest first.
func (s *Server) Open(prefix string) []Issue {
	return slices.DeleteFunc(s.Issues(), func(issue Issue) bool { return issue.Closed || !strings.HasPrefix(issue.Title, prefix) })
}

// Requests returns every request so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Writes returns the requests so far that were not reads.
func (s *Server) Writes() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Method == http.MethodGet })
}
