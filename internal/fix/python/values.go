package python

import (
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/internal/base/textfile"
)

// AddToList puts a string before the item at index in the list or tuple that starts at this token of a statement.
func AddToList(content []byte, in pycode.Anchor, token, index int, item string) ([]byte, error) {
	s, err := open(content, in)
	if err != nil {
		return nil, err
	}
	list := s.listAt(token)
	if list == nil || index > 0 && index >= len(list.Items) {
		return nil, errUnproved
	}
	quoted := s.quote(list.Tokens) + item + s.quote(list.Tokens)
	tokens := s.statement.Tokens
	next, added := token+1, quoted+","
	if len(list.Items) > 0 {
		next = s.itemStart(token, index)
	} else if list.Kind == pycode.List && tokens[next].Line == tokens[token].Line {
		added = quoted
	}
	wanted := s.outlineWith(slices.Insert(slices.Clone(tokens), next, pycode.Tokens(added)...))
	if previous := tokens[next-1]; tokens[next].Line > previous.Line {
		indent := textfile.IndentAt(s.text, tokens[next].Start)
		if len(list.Items) == 0 {
			indent += "    "
		}
		// Above any comment on the item that follows.
		lineEnd := previous.End() + strings.IndexAny(s.text[previous.End():], "\r\n")
		return s.apply(wanted, textfile.Insert(lineEnd, s.lineEnd+indent+added))
	}
	if len(list.Items) > 0 {
		added += " "
	}
	return s.apply(wanted, textfile.Insert(tokens[next].Start, added))
}

// listAt returns the list or tuple that this token opens, or nil.
func (s source) listAt(token int) (found *pycode.Expr) {
	if assignment, ok := s.statement.Assignment(); ok && token < len(s.statement.Tokens) {
		assignment.Value.Inspect(func(e *pycode.Expr) {
			if e.HasBrackets() && e.Tokens[0] == s.statement.Tokens[token] {
				found = e
			}
		})
	}
	return found
}

// itemStart returns the first token of an item in the brackets that this token opens.
func (s source) itemStart(open, index int) int {
	at, depth := open+1, 0
	for ; index > 0; at++ {
		switch s.statement.Tokens[at].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case ",":
			if depth == 0 {
				index--
			}
		}
	}
	return at
}

// Replace writes another word or string in the place of each token of a statement that is old. In a string it
// keeps the quotes when given none: old is then compared with what is between them.
func Replace(content []byte, in pycode.Anchor, old, replacement string) ([]byte, error) {
	s, err := open(content, in)
	if err != nil {
		return nil, err
	}
	var splices []splice
	var tokens []pycode.Token
	for _, token := range s.statement.Tokens {
		if inside, _ := token.Content(); token.Text == old || inside == old {
			text := strings.Replace(token.Text, old, replacement, 1)
			splices, tokens = append(splices, splice{Start: token.Start, End: token.End(), Text: text}), append(tokens, pycode.Tokens(text)...)
		} else {
			tokens = append(tokens, token)
		}
	}
	if splices == nil {
		return nil, errUnproved
	}
	return s.apply(s.outlineWith(tokens), splices...)
}

// outlineWith returns the file's outline as it is when the statement has these tokens.
func (s source) outlineWith(tokens []pycode.Token) []entry {
	entries := outline(s.module, 0)
	entries[s.indexOf(s.statement)].code = (&pycode.Statement{Tokens: tokens}).Code()
	return entries
}
