package browser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/audits"

	"botscent/probe"
)

// maxViolationKinds bounds the list. Violations are counted by kind, so a flood adds nothing to it.
const maxViolationKinds = 20

// addViolation counts an enforced violation. It reads Chrome's structured report, since the console
// message quotes the policy and so can name a script that was allowed.
func addViolation(violations []Violation, issue *audits.ContentSecurityPolicyIssueDetails) []Violation {
	if issue == nil || issue.IsReportOnly {
		return violations
	}
	name, _, _ := strings.Cut(issue.ViolatedDirective, " ")
	kind, directive := violationKind(issue, name), identifier(name)
	if i := slices.IndexFunc(violations, func(v Violation) bool { return v.Kind == kind && v.Directive == directive }); i >= 0 {
		violations[i].Count++
		return violations
	}
	if len(violations) >= maxViolationKinds && kind != BlockedBotscent {
		return violations
	}
	return append(violations, Violation{kind, directive, 1})
}

// blockedBy has the kind for each family of directives. Chrome names it also when default-src did the blocking.
var blockedBy = map[string]ViolationKind{
	"script": BlockedScript, "style": BlockedStyle, "img": BlockedImage, "font": BlockedFont,
	"frame": BlockedFrame, "child": BlockedFrame, "connect": BlockedConnection,
}

func violationKind(issue *audits.ContentSecurityPolicyIssueDetails, directive string) ViolationKind {
	family, _, _ := strings.Cut(directive, "-")
	switch how := issue.ContentSecurityPolicyViolationType; {
	case how == audits.ContentSecurityPolicyViolationTypeKEvalViolation, how == audits.ContentSecurityPolicyViolationTypeKWasmEvalViolation:
		return BlockedEval
	case how == audits.ContentSecurityPolicyViolationTypeKTrustedTypesSinkViolation, how == audits.ContentSecurityPolicyViolationTypeKTrustedTypesPolicyViolation:
		return BlockedDOMSink
	case how == audits.ContentSecurityPolicyViolationTypeKInlineViolation && family != "style":
		return BlockedInlineScript
	case family == "script" && probe.IsBotscentScript(parseURL(issue.BlockedURL)):
		return BlockedBotscent
	default:
		return cmp.Or(blockedBy[family], BlockedResource)
	}
}
