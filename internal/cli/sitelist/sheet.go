package sitelist

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/base/redact"
)

// maxWarnings is more columns of addresses than a sheet made by hand has.
const maxWarnings = 20

// separators returns what may stand between the cells of a list, and nothing if it is no spreadsheet's.
func separators(path string, lines []string) []rune {
	if slices.ContainsFunc(lines, opensYAML) {
		return nil
	}
	hasTabs := slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(withoutComment(line), "\t") })
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".csv" || !hasTabs && slices.ContainsFunc(lines, isCSVHeader):
		return []rune{',', ';', '\t'}
	case hasTabs || extension == ".tsv" || slices.ContainsFunc(lines, func(line string) bool { return heading(line) == urlHeadings[0] }):
		return []rune{'\t'}
	default:
		return nil
	}
}

// isCSVHeader finds a spreadsheet that comes on standard input, or under another name.
func isCSVHeader(line string) bool {
	cells := strings.FieldsFunc(withoutComment(line), func(r rune) bool { return strings.ContainsRune(`,;"`, r) })
	return len(cells) > 1 && !strings.Contains(line, ":") && slices.ContainsFunc(cells, func(cell string) bool {
		return slices.Contains(urlHeadings, heading(cell)) || strings.HasSuffix(heading(cell), " url")
	})
}

func opensYAML(line string) bool {
	key, _, isKey := strings.Cut(line, ":")
	return isKey && slices.Contains([]string{"sites", "defaults"}, strings.Trim(key, " \t{\"'"))
}

// readSheet reads the URL of each row, and its name if a header says which cell that is.
func readSheet(lines []string, separators []rune, sites *builder) error {
	best, err := bestSplit(lines, separators)
	if err != nil {
		return err
	}
	for _, r := range best.above {
		for column, typed := range r.cells {
			if (column == best.url || len(best.rows) == 0) && !strings.ContainsFunc(typed, isBlank) && readsAsAddress(typed) {
				_, err := parseURL(r.line, typed) // a site whose URL lacks its scheme is no title
				return err
			}
		}
	}
	if len(best.above) > 0 && best.above[0].line != best.header.line {
		sites.setTitle(strings.Join(best.above[0].cells, " "))
	}
	for _, r := range best.rows {
		if slices.Equal(r.cells, best.header.cells) { // where two exports were joined
			continue
		}
		if withoutComment(r.cell(best.url)) == "" {
			return mistakef(r.line, "the row has no URL in column %d; add it, or remove the row", best.url+1)
		}
		if best.header.cells == nil && slices.ContainsFunc(r.cells[best.url+1:], isURL) {
			return mistakef(r.line, "the row has several URLs; put one on each line, or add a header row with URL above the column to check")
		}
		if err := checkText(r.line, r.cell(best.name)); err != nil {
			return err
		}
		if err := sites.addURL(r.line, withoutComment(r.cell(best.url)), r.cell(best.name)); err != nil {
			return err
		}
	}
	best.addCommentRows(sites)
	sites.Warnings = best.uncheckedColumns()
	return nil
}

// uncheckedColumns warns of each other column with addresses. It may hold live sites, or links to
// tickets, which must not be requested, and only the owner knows which.
func (s sheet) uncheckedColumns() (warnings []string) {
	warned := map[int]bool{s.url: true, s.name: true}
	for _, r := range s.rows {
		for column, cell := range r.cells {
			if warned[column] || cell == r.cell(s.url) || !s.holdsAddress(column, cell) {
				continue
			}
			if warned[column] = true; len(warnings) < maxWarnings {
				warnings = append(warnings, fmt.Sprintf("%d: only %s is checked, and not the addresses in %s; to check those, give each a row of its own, or head that column alone URL",
					r.line, s.columnName(s.url), s.columnName(column)))
			}
		}
	}
	return warnings
}

// holdsAddress takes a host without a scheme for one only under a heading that says so.
func (s sheet) holdsAddress(column int, cell string) bool {
	isSaid := func(word string) bool { return strings.Contains(heading(s.header.cell(column)), word) }
	return isURL(cell) || slices.ContainsFunc(addressWords, isSaid) && !strings.Contains(cell, "@") && readsAsAddress(cell)
}

func (s sheet) columnName(column int) string {
	if title := s.header.cell(column); title != "" {
		return fmt.Sprintf("column %d (%s)", column+1, redact.Clean(title, maxName))
	}
	return fmt.Sprintf("column %d", column+1)
}

func bestSplit(lines []string, separators []rune) (best sheet, err error) {
	if named, is := strings.CutPrefix(strings.TrimSpace(lines[0]), "sep="); is && len(named) == 1 && slices.Contains(separators, rune(named[0])) {
		lines, separators = slices.Concat([]string{""}, lines[1:]), []rune{rune(named[0])} // Excel's hint
	}
	ambiguous, bestFit := false, math.MinInt
	for _, separator := range separators {
		next, err := split(lines, separator)
		switch fit := next.fit(); {
		case err != nil:
			return best, err
		case separator != '\t' && len(separators) > 1 && next.isOneColumn():
			// The tab splits such a file rightly, since no URL holds one.
		case fit > bestFit:
			best, bestFit, ambiguous = next, fit, false
		case fit == bestFit && !slices.Equal(next.urls(), best.urls()):
			ambiguous = true
		}
	}
	if ambiguous {
		return best, mistakef(best.rows[0].line, "the rows can be split at commas or at semicolons; add a header row such as URL,Name")
	}
	return best, nil
}
