package checks

import (
	"fmt"

	"botscent/internal/catalog"
	"botscent/report"
)

// problem is one named way in which a check fails or cannot tell, with its usual cause and fix.
type problem struct {
	code        report.Code
	outcome     report.Outcome
	cause, fix  string
	harmsPeople bool
	blocks      []report.CodeBlock
}

// declared lists every code, so that tests can require each to be produced and documented.
var declared []report.Code

func declare(p problem) problem {
	declared = append(declared, p.code)
	return p
}

// fault declares a problem that fails its check.
func fault(code report.Code, cause, fix string) problem {
	return declare(problem{code: code, outcome: report.Fail, cause: cause, fix: fix})
}

// harm declares a fault that the site's visitors suffer from.
func harm(code report.Code, cause, fix string) problem {
	return declare(problem{code: code, outcome: report.Fail, cause: cause, fix: fix, harmsPeople: true})
}

// doubt declares a problem that leaves its check unknown.
func doubt(code report.Code, cause, fix string) problem {
	return declare(problem{code: code, outcome: report.Unknown, cause: cause, fix: fix})
}

// because replaces the usual cause with the one that the evidence shows.
func (p problem) because(format string, args ...any) problem {
	p.cause = fmt.Sprintf(format, args...)
	return p
}

// fixedBy replaces the usual fix with one that suits this site.
func (p problem) fixedBy(format string, args ...any) problem {
	p.fix = fmt.Sprintf(format, args...)
	return p
}

// following words the fix from a plan, between an opening and any sentences after it.
func (p problem) following(opening string, plan catalog.Plan, after string) problem {
	advice := plan.Advice(opening)
	p.fix, p.blocks = advice.Text+after, advice.Blocks
	return p
}

// showing adds lines of code or commands to the fix.
func (p problem) showing(blocks ...report.CodeBlock) problem {
	p.blocks = blocks
	return p
}

func command(line string) report.CodeBlock {
	return report.CodeBlock{Shell: true, Lines: []string{line}}
}

// unsure lowers a fault to a doubt, where the evidence leaves a way for the site to be right.
func (p problem) unsure() problem {
	p.outcome = report.Unknown
	return p
}

// seen makes the check's line from what was observed.
func (p problem) seen(format string, args ...any) report.Finding {
	return report.Finding{
		Outcome: p.outcome, Code: p.code, Observed: fmt.Sprintf(format, args...),
		Cause: p.cause, Fix: report.Advice{Text: p.fix, Blocks: p.blocks}, HarmsPeople: p.harmsPeople,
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
