package browser

import (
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

func violationKind(issue *audits.ContentSecurityPolicyIssueDetails, directive string) ViolationKind {
	family, _, _ := strings.Cut(directive, "-")
	switch issue.ContentSecurityPolicyViolationType {
	case audits.ContentSecurityPolicyViolationTypeKEvalViolation, audits.ContentSecurityPolicyViolationTypeKWasmEvalViolation:
		return BlockedEval
	case audits.ContentSecurityPolicyViolationTypeKTrustedTypesSinkViolation, audits.ContentSecurityPolicyViolationTypeKTrustedTypesPolicyViolation:
		return BlockedDOMSink
	case audits.ContentSecurityPolicyViolationTypeKInlineViolation:
		if family == "style" {
			return BlockedStyle
		}
		return BlockedInlineScript
	default:
	}
	switch family {
	case "script": // Chrome names this family also when default-src did the blocking
		if probe.IsBotscentScript(parseURL(issue.BlockedURL)) {
			return BlockedBotscent
		}
		return BlockedScript
	case "style":
		return BlockedStyle
	case "img":
		return BlockedImage
	case "font":
		return BlockedFont
	case "frame", "child":
		return BlockedFrame
	case "connect":
		return BlockedConnection
	}
	return BlockedResource
}
