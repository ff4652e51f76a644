package python

import (
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/internal/base/textfile"
)

// AddToList puts a string before the item at index in the list or tuple that starts at this token of the statement.
func AddToList(open, index int, item string) Edit {
	return func(s *source) []textfile.Splice {
		list, tokens := s.listAt(open), s.statement.Tokens
		if list == nil || index > 0 && (index >= len(list.Items) || len(list.Items[index].Tokens) == 0) {
			return nil
		}
		next, added := open+1, s.quote(list.Tokens)+item+s.quote(list.Tokens)
		if index > 0 {
			next = slices.Index(tokens, list.Items[index].Tokens[0])
			for tokens[next-1].Text == "(" { // the item's own brackets
				next--
			}
		}
		previous, isEmpty := tokens[next-1], len(list.Items) == 0
		onNewLine := tokens[next].Line > previous.Line
		if !isEmpty || onNewLine || list.Kind == pycode.Tuple {
			added += ","
		}
		s.outline[s.indexOf(s.statement)].code = pycode.Code(slices.Concat(tokens[:next], pycode.Tokens(added), tokens[next:]))
		at := tokens[next].Start
		if onNewLine { // above any comment on the item that follows
			indent := textfile.IndentAt(s.text, at)
			if isEmpty {
				indent += "    "
			}
			at, added = previous.End()+strings.IndexAny(s.text[previous.End():], "\r\n"), s.lineEnd+indent+added
		} else if !isEmpty {
			added += " "
		}
		return []textfile.Splice{textfile.Insert(at, added)}
	}
}

// listAt returns the list or tuple that this token opens, or nil.
func (s *source) listAt(open int) (found *pycode.Expr) {
	s.statement.Value().Inspect(func(e *pycode.Expr) {
		if e.HasBrackets() && slices.Index(s.statement.Tokens, e.Tokens[0]) == open {
			found = e
		}
	})
	return found
}

// Replace writes another word or string in the place of each token of the statement that is old. In a string it
// keeps the quotes when given none: old is then compared with what is between them.
func Replace(old, replacement string) Edit {
	return func(s *source) (splices []textfile.Splice) {
		var tokens []pycode.Token
		for _, token := range s.statement.Tokens {
			if inside, _ := token.Content(); token.Text != old && inside != old {
				tokens = append(tokens, token)
				continue
			}
			text := strings.Replace(token.Text, old, replacement, 1)
			splices = append(splices, textfile.Splice{Start: token.Start, End: token.End(), Text: text})
			tokens = append(tokens, pycode.Tokens(text)...)
		}
		s.outline[s.indexOf(s.statement)].code = pycode.Code(tokens)
		return splices
	}
}
