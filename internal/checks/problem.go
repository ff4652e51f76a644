package checks

import (
	"cmp"
	"fmt"
	"slices"

	"botscent/internal/catalog"
	"botscent/report"
)

// Problem is one named way in which a check fails or cannot tell. Its one declaration is what the
// rule, every view, botscent explain and the manual's tables read.
type Problem struct {
	Code report.Code
	// Check is empty for a problem that any check can have.
	Check   report.ID
	Outcome report.Outcome
	Effect
	// Cause and Fix are the usual ones. A rule replaces them where the evidence says more.
	Cause, Fix  string
	AsksNothing bool
	blocks      []report.CodeBlock
	remedy      *report.Remedy
}

const anyCheck report.ID = ""

var declared []Problem

// Problems returns every declaration, in the order of the checks, with failures first.
func Problems() []Problem {
	order := append(report.IDs(), anyCheck)
	return slices.SortedFunc(slices.Values(declared), func(a, b Problem) int {
		return cmp.Or(slices.Index(order, a.Check)-slices.Index(order, b.Check), cmp.Compare(a.Outcome, b.Outcome), cmp.Compare(a.Code, b.Code))
	})
}

// Codes returns every problem code, sorted.
func Codes() (codes []report.Code) {
	for _, p := range declared {
		codes = append(codes, p.Code)
	}
	slices.Sort(codes)
	return codes
}

func declare(p Problem) Problem {
	declared = append(declared, p)
	return p
}

// fault declares a problem that fails its check.
func fault(check report.ID, code report.Code, effect Effect, cause, fix string) Problem {
	return declare(Problem{Code: code, Check: check, Outcome: report.Fail, Effect: effect, Cause: cause, Fix: fix})
}

// doubt declares a problem that leaves its check unknown.
func doubt(check report.ID, code report.Code, effect Effect, cause, fix string) Problem {
	return declare(Problem{Code: code, Check: check, Outcome: report.Unknown, Effect: effect, Cause: cause, Fix: fix})
}

// remark declares a doubt that asks nothing of the owner.
func remark(check report.ID, code report.Code, effect Effect, cause, fix string) Problem {
	return declare(Problem{Code: code, Check: check, Outcome: report.Unknown, Effect: effect, Cause: cause, Fix: fix, AsksNothing: true})
}

// because replaces the usual cause with the one that the evidence shows.
func (p Problem) because(format string, args ...any) Problem {
	p.Cause = fmt.Sprintf(format, args...)
	return p
}

// fixedBy replaces the usual fix with one that suits this site.
func (p Problem) fixedBy(format string, args ...any) Problem {
	p.Fix = fmt.Sprintf(format, args...)
	return p
}

// following words the fix from a plan, between an opening and any sentences after it.
func (p Problem) following(opening string, plan catalog.Plan, after string) Problem {
	advice := plan.Advice(opening)
	p.Fix, p.blocks = advice.Text+after, advice.Blocks
	return p
}

// offering is following, for a plan that is sure enough for --fix to carry out.
func (p Problem) offering(opening string, plan catalog.Plan, after string) Problem {
	p.remedy = plan.Remedy()
	return p.following(opening, plan, after)
}

// showing adds lines of code or commands to the fix.
func (p Problem) showing(blocks ...report.CodeBlock) Problem {
	p.blocks = blocks
	return p
}

func command(line string) report.CodeBlock {
	return report.CodeBlock{Shell: true, Lines: []string{line}}
}

// unsure lowers a fault to a doubt, where the evidence leaves a way for the site to be right.
func (p Problem) unsure() Problem {
	p.Outcome = report.Unknown
	return p
}

// seen makes the check's line from what was observed.
func (p Problem) seen(format string, args ...any) report.Finding {
	return report.Finding{
		Outcome: p.Outcome, Code: p.Code, Observed: fmt.Sprintf(format, args...),
		Cause: p.Cause, Fix: report.Advice{Text: p.Fix, Blocks: p.blocks}, Remedy: p.remedy,
		HarmsPeople: p.HarmsPeople, Consequence: p.Consequence, Place: p.Place, AsksNothing: p.AsksNothing,
	}
}

func pass(format string, args ...any) report.Finding {
	return report.Finding{Outcome: report.Pass, Observed: fmt.Sprintf(format, args...)}
}

// skipped takes why there was nothing to test, and how to get it tested: "" when there is no way.
func skipped(why, how string) report.Finding {
	return report.Finding{Outcome: report.Skipped, Observed: why, Fix: report.Advice{Text: how}}
}

// leftOut is a check that was skipped for how the command was run. It says nothing of the site, so it is never a change.
func leftOut(why, how string) report.Finding {
	line := skipped(why, how)
	line.Untested = true
	return line
}

// withDetail adds the words of the page, the server or Chrome.
func withDetail(check report.Finding, detail string) report.Finding {
	check.Detail = detail
	return check
}
