package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxTitle     = 256
	maxBody      = 65536
	defaultPage  = 30
	largestPage  = 100
	maxPerMinute = 80
	maxPerHour   = 500
	maxComments  = 2500
)

// object is a JSON object in an answer.
type object = map[string]any

// sent holds the fields of any write.
type sent struct {
	Title       string `json:"title"`
	Body        string `json:"body"`
	State       string `json:"state"`
	StateReason string `json:"state_reason"`
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, root := range []string{"", "/api/v3"} {
		issues := root + "/repos/" + Repo + "/issues"
		mux.HandleFunc("GET "+root+"/user", s.getUser)
		mux.HandleFunc("GET "+issues, s.listIssues)
		mux.HandleFunc("POST "+issues, s.createIssue)
		mux.HandleFunc("PATCH "+issues+"/{number}", s.withIssue(s.updateIssue))
		mux.HandleFunc("GET "+issues+"/{number}/comments", s.withIssue(listComments))
		mux.HandleFunc("POST "+issues+"/{number}/comments", s.withIssue(s.createComment))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { Refuse(w, http.StatusNotFound, "Not Found") })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Token {
			Refuse(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func (s *Server) withIssue(handle func(http.ResponseWriter, *http.Request, *Issue)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, err := strconv.Atoi(r.PathValue("number"))
		if err != nil || number < 1 || number > len(s.issues) {
			Refuse(w, http.StatusNotFound, "Not Found")
			return
		}
		handle(w, r, &s.issues[number-1])
	}
}

func (s *Server) getUser(w http.ResponseWriter, _ *http.Request) {
	if isBot(s.account) {
		Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	answer(w, http.StatusOK, userJSON(s.account))
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request) {
	state := r.URL.Query().Get("state")
	items := []object{}
	for _, issue := range slices.Backward(s.issues) {
		if state == "all" || issue.Closed == (state == "closed") {
			items = append(items, issueJSON(issue))
		}
	}
	answerPage(w, r, items)
}

func listComments(w http.ResponseWriter, r *http.Request, issue *Issue) {
	items := []object{}
	for _, comment := range issue.Comments {
		items = append(items, commentJSON(comment))
	}
	answerPage(w, r, items)
}

func (s *Server) createIssue(w http.ResponseWriter, r *http.Request) {
	if fields, ok := readWrite(w, r); ok && s.admitCreation(w) {
		answer(w, http.StatusCreated, issueJSON(s.add(Issue{Title: fields.Title, Body: fields.Body, Author: s.account})))
	}
}

func (s *Server) createComment(w http.ResponseWriter, r *http.Request, issue *Issue) {
	if len(issue.Comments) >= maxComments {
		Refuse(w, http.StatusForbidden, "Commenting is disabled on issues with more than 2500 comments")
		return
	}
	if fields, ok := readWrite(w, r); ok && s.admitCreation(w) {
		comment := Comment{Author: s.account, Body: fields.Body}
		issue.Comments = append(issue.Comments, comment)
		answer(w, http.StatusCreated, commentJSON(comment))
	}
}

func (s *Server) updateIssue(w http.ResponseWriter, r *http.Request, issue *Issue) {
	if fields, ok := readWrite(w, r); ok {
		issue.Closed, issue.ClosedAt, issue.StateReason = fields.State == "closed", s.now(), fields.StateReason
		answer(w, http.StatusOK, issueJSON(*issue))
	}
}

func readWrite(w http.ResponseWriter, r *http.Request) (fields sent, ok bool) {
	if err := json.NewDecoder(r.Body).Decode(&fields); err != nil {
		Refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return sent{}, false
	}
	if utf8.RuneCountInString(fields.Title) > maxTitle || utf8.RuneCountInString(fields.Body) > maxBody {
		Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return sent{}, false
	}
	return fields, true
}

func (s *Server) admitCreation(w http.ResponseWriter) bool {
	now := s.now()
	for window, most := range map[time.Duration]int{time.Minute: maxPerMinute, time.Hour: maxPerHour} {
		if len(s.creations) < most {
			continue
		}
		if left := s.creations[len(s.creations)-most].Add(window).Sub(now); left > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(left.Seconds())+1))
			Refuse(w, http.StatusForbidden, "You have exceeded a secondary rate limit")
			return false
		}
	}
	s.creations = append(s.creations, now)
	return true
}

func answerPage(w http.ResponseWriter, r *http.Request, items []object) {
	query := r.URL.Query()
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil || size < 1 {
		size = defaultPage
	}
	size = min(size, largestPage)
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	answer(w, http.StatusOK, items[min((page-1)*size, len(items)):min(page*size, len(items))])
}

// Refuse answers with an error in GitHub's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": message})
}

func answer[Body object | []object](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a client that has left is the test's to notice
}

func issueJSON(issue Issue) object {
	fields := object{
		"number": issue.Number, "title": issue.Title, "body": issue.Body, "state": "open",
		"user": userJSON(issue.Author), "comments": len(issue.Comments),
	}
	if issue.Closed {
		fields["state"], fields["closed_at"] = "closed", issue.ClosedAt.UTC().Format(time.RFC3339)
	}
	if issue.StateReason != "" {
		fields["state_reason"] = issue.StateReason
	}
	if issue.PullRequest {
		fields["pull_request"] = object{}
	}
	return fields
}

func commentJSON(comment Comment) object {
	return object{"body": comment.Body, "user": userJSON(comment.Author)}
}

func userJSON(login string) object {
	if isBot(login) {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}

func isBot(login string) bool { return strings.HasSuffix(login, "[bot]") }
