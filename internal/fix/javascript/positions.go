package javascript

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// The parsers give starts only, so ends come from the tokens. A wrong one fails the edit's proof.

// token returns the ith token of code, or an empty one where there is none.
func (s *Source) token(i int) script.Token {
	if i < 0 || i >= len(s.code) {
		return script.Token{}
	}
	return s.code[i]
}

func (s *Source) word(i int) string { return s.token(i).Text }

// reads reports whether the tokens from i on are these.
func (s *Source) reads(i int, words ...string) bool {
	for n, word := range words {
		if s.word(i+n) != word {
			return false
		}
	}
	return true
}

// find returns each place at which the tokens are these, and are no member's name.
func (s *Source) find(words ...string) (places []int) {
	for i := range s.code {
		if s.reads(i, words...) && (s.word(i-1) != "." || !s.code[i].IsWord()) {
			places = append(places, i)
		}
	}
	return places
}

// skip returns the token that closes the bracket at i, or i itself if that opens none.
func (s *Source) skip(i int) int {
	for depth := s.token(i).Nesting(); depth > 0 && i+1 < len(s.code); depth += s.code[i].Nesting() {
		i++
	}
	return i
}

// opener returns the bracket that token i is directly inside, or -1.
func (s *Source) opener(i int) int {
	for depth := 0; depth <= 0 && i >= 0; depth += s.token(i).Nesting() {
		i--
	}
	return i
}

// next returns the first token from i on that is this word, outside the brackets on the way; or else the end.
func (s *Source) next(i int, word string) int {
	for i < len(s.code) && s.word(i) != word {
		i = s.skip(i) + 1
	}
	return i
}

// continuing are the words with which a line can go on from a value.
var continuing = []string{"as", "satisfies", "in", "instanceof", "from", "with", "assert", "extends", "else"}

// statementEnd returns the last token of the statement in which token i is at the top level.
func (s *Source) statementEnd(i int) int {
	for hasType := false; ; i++ {
		if i = s.skip(i); s.word(i) == ";" || i+1 >= len(s.code) || s.code[i+1].Nesting() < 0 || s.guardsLine(i+1) {
			return i
		}
		next, ended := s.code[i+1], s.code[i].EndsValue() || s.word(i-1) == "." || s.word(i-1) == "as" || s.word(i) == "!"
		hasType = hasType || s.word(i) == "as" || s.word(i) == "satisfies"
		ended = ended || hasType && strings.Trim(s.word(i), ">") == ""
		endsElement := s.word(i) == ">" && (s.word(i-1) == "/" || s.word(i-2) == "/") && startsStatement(next)
		if next.StartsLine && (ended || endsElement) && (next.Kind == js.StringToken || next.IsWord() && !slices.Contains(continuing, next.Text)) {
			return i
		}
	}
}

// guardsLine recognises the semicolon that a file without any puts before a line that would go on from the last.
func (s *Source) guardsLine(i int) bool {
	return s.word(i) == ";" && s.code[i].StartsLine && s.goesOn(i+1)
}

// goesOn reports whether token i would take a value on the line before it for its own.
func (s *Source) goesOn(i int) bool { return strings.IndexAny(s.word(i), "([`+-/") == 0 }

// valueEnd is statementEnd without the semicolon.
func (s *Source) valueEnd(i int) int {
	end := s.statementEnd(i)
	if s.word(end) == ";" {
		return end - 1
	}
	return end
}

// span is the tokens from first to last.
type span struct{ first, last int }

// items splits what is between the bracket at open and its partner at the commas.
func (s *Source) items(open int) (items []span) {
	for first, i, end := open+1, open+1, s.skip(open); i <= end; i++ {
		if i < end && s.word(i) != "," {
			i = s.skip(i)
			continue
		}
		if i > first {
			items = append(items, span{first, i - 1})
		}
		first = i + 1
	}
	return items
}

func (s *Source) indentAt(offset int) string { return textfile.IndentAt(s.text, offset) }

func (s *Source) textOf(of span) string { return s.text[s.code[of.first].Start:s.code[of.last].End()] }

func (s *Source) replace(of span, text string) splice {
	return s.overwrite(s.code[of.first].Start, s.code[of.last].End(), text)
}

// overwrite keeps the comments between the offsets, ahead of the new text.
func (s *Source) overwrite(start, end int, text string) splice {
	kept := ""
	for _, token := range s.all {
		if token.IsComment() && token.Start >= start && token.Start < end {
			kept += strings.TrimRight(token.Text, "\r") + s.style.newline() + s.indentAt(start)
		}
	}
	return splice{Start: start, End: end, Text: kept + text}
}

// drop removes tokens with the space after them, and no comment.
func (s *Source) drop(of span) (splices []splice) {
	for _, token := range s.code[of.first : of.last+1] {
		rest := s.text[token.End():]
		splices = append(splices, splice{Start: token.Start, End: token.End() + len(rest) - len(strings.TrimLeft(rest, " \t"))})
	}
	return splices
}

// after adds lines below the one on which token i ends, past the comments on that line.
func (s *Source) after(i int, lines ...string) splice {
	at, newline := s.code[i].End(), s.style.newline()
	text := newline + strings.Join(lines, newline)
	if s.goesOn(i+1) && !strings.HasSuffix(text, ";") && !strings.HasSuffix(text, ",") {
		text += ";"
	}
	for _, token := range s.all {
		if token.Start < at || strings.Contains(s.text[at:token.Start], "\n") {
			continue
		}
		if !token.IsComment() {
			return textfile.Insert(s.code[i].End(), text+newline)
		}
		at = token.End()
	}
	rest := s.text[at:]
	return textfile.Insert(at+len(rest)-len(strings.TrimLeft(rest, " \t")), text)
}

// freeName looks at every word of the file, so that the name clashes with none in any scope.
func (s *Source) freeName(wishes ...string) string {
	var words []string
	for _, token := range s.code {
		words = append(words, token.Text)
	}
	return script.FreeName(words, wishes...)
}

func (s *Source) unquoted(i int) string { return script.Unquote([]byte(s.word(i))) }
