// Package markdown writes for GitHub: markdown.go escapes outside text, and block.go is the block to paste into an issue.
package markdown

import (
	"strings"
	"unicode"

	"botscent/internal/base/redact"
)

// noMention is a zero-width space. GitHub finds mentions and references after it has decoded
// escapes, so only a character in between stops them.
const noMention = "&#8203;"

// Text escapes one line of cleaned text so that GitHub shows it as it is, in a paragraph
// or a table cell: no markup, link, mention or issue reference.
func Text(text string) string {
	runes := []rune(text)
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '@':
			out.WriteString("@" + noMention)
		case r == '#':
			out.WriteString(`\#` + noMention)
		case r == '-' && i >= 2 && strings.EqualFold(string(runes[i-2:i]), "gh"): // GH-12 refers to an issue
			out.WriteString("-" + noMention)
		case isMarkup(runes, i):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isMarkup leaves punctuation alone where it means nothing, since the block is also read unrendered.
func isMarkup(runes []rune, i int) bool {
	var previous, next rune
	if i > 0 {
		previous = runes[i-1]
	}
	if i+1 < len(runes) {
		next = runes[i+1]
	}
	switch runes[i] {
	case '\\', '`', '*', '[', ']', '|', '~', '$':
		return true
	case '_':
		return !isWordRune(previous) || !isWordRune(next)
	case '(':
		return previous == ']'
	case ':': // a bare URL, or an emoji's name
		return next == '/' || unicode.IsLetter(next)
	case '-', '+', '=': // a list, a rule or a heading's underline
		return strings.TrimSpace(string(runes[:i])) == ""
	case '.', ')': // www.example.com, or a numbered list
		before := strings.ToLower(string(runes[:i]))
		return strings.HasSuffix(before, "www") || (i > 0 && (next == ' ' || next == 0) && strings.Trim(before, " 0123456789") == "")
	default:
		return false
	}
}

// Published escapes cleaned text for an issue, where it must hold no IP address and no absolute path.
func Published(text string) string { return Text(redact.Anonymous(text)) }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Code shows lines of cleaned text as a code block that none of them can end.
func Code(lines []string) string {
	text := strings.Join(lines, "\n")
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	// An entity would show as typed in a code block, so the zero-width space is literal here.
	return fence + "\n" + strings.ReplaceAll(text, "@", "@\u200b") + "\n" + fence + "\n"
}

// Table takes cells that are already escaped.
func Table(header []string, rows [][]string) string {
	var out strings.Builder
	line := func(cells []string) { out.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	line(header)
	out.WriteString(strings.Repeat("| --- ", len(header)) + "|\n")
	for _, row := range rows {
		line(row)
	}
	return out.String()
}
