package browser

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"
)

//go:embed read.js
var readInstanceScript string

func (t *tab) readInstance(ctx context.Context) (*Instance, error) {
	answer, err := evaluate(ctx, t.target, runtime.EvaluateParams{Expression: readInstanceScript})
	return parseInstance(answer), err
}

// parseInstance reads the answer of read.js, in which the page chose every value.
func parseInstance(answer gjson.Result) *Instance {
	if !answer.Get("present").Bool() {
		return nil
	}
	return &Instance{parseDiagnostics(answer.Get("diagnostics")), parseVerdict(answer.Get("verdict"))}
}

func parseDiagnostics(value gjson.Result) *Diagnostics {
	started, probes := value.Get("started"), value.Get("probes")
	if !started.IsBool() || (started.Bool() && !probes.IsObject()) {
		return nil
	}
	diagnostics := &Diagnostics{
		Version:   version(value.Get("version").Str),
		Started:   started.Bool(),
		Cut:       value.Get("cut").Bool(),
		StartedAt: value.Get("startedAt").Int(),
		Transport: oneOf(value.Get("transport").Str, TransportUnreadable,
			TransportPending, TransportReceived, TransportAbsent, TransportRejected, TransportUnsupported),
	}
	if probes.IsObject() {
		for name, state := range probes.ForEach {
			diagnostics.Probes = append(diagnostics.Probes, Probe{
				identifier(name.Str),
				oneOf(state.Str, ProbeUnreadable, ProbePending, ProbeOK, ProbeUnsupported, ProbeFailed),
			})
		}
	}
	return diagnostics
}

func parseVerdict(value gjson.Result) *Verdict {
	kind, reasons := value.Get("type"), value.Get("reasons")
	if kind.Type != gjson.String || !reasons.IsObject() {
		return nil
	}
	verdict := &Verdict{Agent: kind.Str == "agent"}
	for _, reason := range reasons.ForEach {
		verdict.Reasons = append(verdict.Reasons, identifier(reason.Str))
	}
	return verdict
}

func oneOf[State ~string](answer string, otherwise State, known ...State) State {
	if slices.Contains(known, State(answer)) {
		return State(answer)
	}
	return otherwise
}

const (
	unreadable      = "(unreadable)"
	identifierChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+"
)

// identifier keeps a sentence of the page's from passing as a name.
func identifier(text string) string {
	if text == "" || strings.Trim(text, identifierChars) != "" {
		return unreadable
	}
	return text
}

func version(text string) string {
	if text == "" || text[0] < '0' || text[0] > '9' {
		return unreadable
	}
	return identifier(text)
}
