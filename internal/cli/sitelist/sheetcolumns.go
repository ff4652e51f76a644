package sitelist

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// The headings that give a column its meaning, best first. Any other column is the user's own.
var (
	urlHeadings  = []string{"url", "urls", "site url", "page url", "website", "address", "link", "page", "site"}
	nameHeadings = []string{"name", "site name", "site"}
	// addressWords, within a heading, say that its column holds addresses.
	addressWords = []string{"url", "site", "domain", "live", "prod", "staging"}
)

func heading(cell string) string { return strings.ToLower(strings.TrimFunc(cell, isBlank)) }

func isURL(cell string) bool {
	return strings.HasPrefix(heading(cell), "http://") || strings.HasPrefix(heading(cell), "https://")
}

// row is a row with something in it.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) column(headings []string, fits func(column int) bool) int {
	for _, wanted := range headings {
		for i, cell := range r.cells {
			if heading(cell) == wanted && fits(i) {
				return i
			}
		}
	}
	return -1
}

// sheet is a list as one separator splits it.
type sheet struct {
	// above has the title and the header, and rows starts with the first that has a URL.
	above, rows []row
	header      row
	// comments has the rows that start with #. Only the columns tell which of them are comments.
	comments []row
	// The columns; name is -1 where there is none.
	url, name int
}

func split(lines []string, separator rune) (s sheet, err error) {
	reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			s.useCommentsAsRows()
			s.findColumns()
			return s, nil
		}
		if err != nil {
			return s, mistakef(1, "the rows cannot be read; save the list as CSV again")
		}
		next := row{cells: cells}
		next.line, _ = reader.FieldPos(0)
		for i, cell := range cells {
			cells[i] = strings.TrimFunc(cell, isBlank)
			if _, below, _ := strings.Cut(cell, "\n"); strings.Contains(below, string(separator)) && strings.Contains(below, "://") {
				return s, mistakef(next.line, "a quote opens here and takes in the rows below; close it, or remove it")
			}
		}
		isComment := strings.HasPrefix(cells[0], "#") && next.column(urlHeadings, func(int) bool { return true }) < 0
		switch {
		case strings.Join(cells, "") == "":
		case isComment:
			s.comments = append(s.comments, next)
		case len(s.rows) > 0 || slices.ContainsFunc(cells, isURL):
			s.rows = append(s.rows, next)
		default:
			s.above = append(s.above, next)
		}
	}
}

func (s *sheet) findColumns() {
	if s.name = -1; len(s.rows) == 0 {
		return
	}
	s.url = slices.IndexFunc(s.rows[0].cells, isURL)
	holdsURLs := func(column int) bool {
		return slices.ContainsFunc(s.rows, func(r row) bool { return isURL(r.cell(column)) })
	}
	for _, candidate := range s.above {
		if column := candidate.column(urlHeadings, holdsURLs); column >= 0 {
			s.header, s.url = candidate, column
		}
	}
	if s.header.cells == nil && len(s.above) > 0 && s.above[len(s.above)-1].cell(s.url) != "" {
		s.header = s.above[len(s.above)-1]
	}
	s.name = s.header.column(nameHeadings, func(column int) bool { return !holdsURLs(column) })
}

// fit is how well the separator explains the file: a spreadsheet gives every row the same cells.
func (s sheet) fit() (fit int) {
	if len(s.rows) == 0 && len(s.above) > 0 {
		return len(s.above[0].cells) - maxBytes // the best of those that find no URL, for the sake of the message
	}
	for _, r := range s.rows {
		if isURL(r.cell(s.url)) {
			fit += 2
		}
		if len(r.cells) > 1 && len(r.cells) == len(s.rows[0].cells) && (s.header.cells == nil || len(s.header.cells) > 1) {
			fit++
		}
	}
	return fit
}

func (s sheet) urls() (urls []string) {
	for _, r := range s.rows {
		urls = append(urls, r.cell(s.url))
	}
	return urls
}

// isOneColumn reports whether a separator in a row is part of its URL: the header has one cell, or
// there is none and some rows have no separator.
func (s sheet) isOneColumn() bool {
	if s.header.cells != nil {
		return len(s.header.cells) == 1
	}
	return s.url == 0 && slices.ContainsFunc(s.rows, func(r row) bool { return len(r.cells) == 1 }) &&
		!slices.ContainsFunc(s.rows, func(r row) bool { return strings.ContainsFunc(withoutComment(strings.Join(r.cells, "")), isBlank) })
}
