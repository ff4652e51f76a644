package sitelist

import (
	"fmt"
	"slices"
	"strings"
)

// isCommentedOut tells "# Shop", as people comment, from "#1 Plumbing", as they name and number.
func (r row) isCommentedOut() bool {
	return strings.IndexFunc(strings.TrimLeft(r.cells[0], "#"), isBlank) == 0
}

// useCommentsAsRows lets the rows that start with # show the columns, where no other row has a URL.
func (s *sheet) useCommentsAsRows() {
	if len(s.rows) > 0 {
		return
	}
	s.comments = slices.DeleteFunc(s.comments, func(r row) bool {
		isSite := !r.isCommentedOut() && slices.ContainsFunc(r.cells, isURL)
		if isSite {
			s.rows = append(s.rows, r)
		}
		return isSite
	})
}

// addCommentRows adds each row that starts with # and has an address in the URL column. One that may be
// commented out is paused: the output names it, nothing is requested, and the list still opens.
func (s sheet) addCommentRows(sites *builder) {
	for _, r := range s.comments {
		typed, name := withoutComment(r.cell(s.url)), r.cell(s.name)
		if r.line < s.header.line || !isURL(typed) && !readsAsAddress(typed) {
			continue
		}
		doubtful := r.isCommentedOut() || !isURL(typed)
		if _, rest, hasScheme := strings.Cut(typed, "://"); !hasScheme {
			typed = "https://" + typed
		} else if !isURL(typed) {
			typed = "https://" + rest
		}
		if checkText(r.line, name) != nil || sites.addURL(r.line, typed, name) != nil {
			doubtful = true
			if sites.addURL(r.line, typed, fmt.Sprintf("%.100s (line %d)", r.cells[0], r.line)) != nil {
				continue // no URL after all
			}
		}
		sites.Sites[len(sites.Sites)-1].Paused = doubtful
	}
	slices.SortStableFunc(sites.Sites, func(a, b Site) int { return a.Line - b.Line })
}
