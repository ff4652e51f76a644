package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/audits"
	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"
)

func TestPageWordsDoNotPassAsNames(t *testing.T) {
	instance := parseInstance(gjson.Parse(`{"present": true, "verdict": {"type": 7},
		"diagnostics": {"version": "call @us", "started": true, "transport": "<b>", "probes": {"dom": "ok", "buy now": "sure"}}}`))
	const want = "{(unreadable) true 0 unreadable [{dom ok} {(unreadable) unreadable}] false}"
	if got := fmt.Sprint(*instance.Diagnostics); got != want || instance.Verdict != nil || instance.good() {
		t.Errorf("got %s and %+v", got, instance.Verdict)
	}
}

func TestConsoleFloodKeepsFewShortMessagesUncaughtFirst(t *testing.T) {
	var errors Errors
	for i := range 1000 {
		errors.addLogged([]*runtime.RemoteObject{{Description: fmt.Sprint(i, strings.Repeat("é", 5000))}})
	}
	errors.addException(&runtime.ExceptionDetails{Text: "Uncaught", Exception: &runtime.RemoteObject{Description: "Error: a\n    at http://a/b"}})
	if len(errors.Messages) != maxMessages || errors.Messages[0] != "Uncaught Error: a" || len([]rune(errors.Messages[1])) != maxMessageChars+1 || errors.Logged != 1000 {
		t.Errorf("got %+v", errors)
	}
}

func TestViolationFloodStillRecordsBotscent(t *testing.T) {
	var violations []Violation
	for i := range 1000 {
		violations = addViolation(violations, &audits.ContentSecurityPolicyIssueDetails{ViolatedDirective: fmt.Sprint("new-", i)})
	}
	violations = addViolation(violations, &audits.ContentSecurityPolicyIssueDetails{ViolatedDirective: "script-src-elem", BlockedURL: "https://a.example/botscent.min.js?v=1"})
	if len(violations) != maxViolationKinds+1 || violations[maxViolationKinds].Kind != BlockedBotscent {
		t.Errorf("got %+v", violations)
	}
}

func TestBypassListCoversWhatGoDoes(t *testing.T) {
	got := bypassList([]string{"a.example", ".b.example", "10.0.0.0/8", "192.0.2.1:80", "2001:db8::1", "*"})
	if want := "a.example;*.a.example;*.b.example;10.0.0.0/8;192.0.2.1:80;[2001:db8::1];*"; got != want {
		t.Errorf("got %s", got)
	}
}
