package script

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"
)

// positions leads from esbuild's output, which the tree's tokens are slices of, back to the source.
type positions struct {
	source            string
	output, sourceMap []byte
	// The others are made when they are first needed.
	mappings *sourcemap.Consumer // nil for a file without code
	places   []place             // of the output
	exports  []place             // where each export statement starts in the source
}

// place is a line, counted from 1, and a column in UTF-16 units, as a source map has them.
type place struct{ line, column int }

// Line returns the source line of a token of the tree, such as a literal's Data.
func (m *Module) Line(token []byte) int {
	// The tree keeps no positions, but a token's address gives one.
	offset := reflect.ValueOf(token).Pointer() - reflect.ValueOf(m.positions.output).Pointer()
	return m.positions.origin(int(offset)).line
}

// ExportLine returns the source line of an export.
func (m *Module) ExportLine(export Export) int {
	if export.Statement == nil {
		return m.Line(export.token)
	}
	return m.positions.export(export.number).line
}

// ExportOffset returns where an export's Statement starts in the source: at its keyword, or at a token just after it.
func (m *Module) ExportOffset(export Export) int {
	return slices.Index(placesIn(m.positions.source), m.positions.export(export.number))
}

func (p *positions) origin(offset int) place {
	if p.places == nil {
		p.places = placesIn(string(p.output))
		p.mappings, _ = sourcemap.Parse("", p.sourceMap)
	}
	if p.mappings == nil || offset < 0 || offset >= len(p.places) {
		return place{line: 1}
	}
	_, _, line, column, _ := p.mappings.Source(p.places[offset].line, p.places[offset].column)
	return place{max(line, 1), column}
}

func (p *positions) export(number int) place {
	if p.exports == nil {
		p.findExports()
	}
	if number >= len(p.exports) {
		return place{line: 1}
	}
	return p.exports[number]
}

func (p *positions) findExports() {
	for offset := range p.output {
		rest, isWord := bytes.CutPrefix(p.output[offset:], []byte("export"))
		if !isWord || len(rest) == 0 || strings.IndexByte(" {*", rest[0]) < 0 {
			continue
		}
		// A mapping never starts inside a string, so where one does, this is the keyword.
		if offset == 0 || strings.IndexByte(";}\n", p.output[offset-1]) >= 0 && p.origin(offset) != p.origin(offset-1) {
			p.exports = append(p.exports, p.origin(offset))
		}
	}
}

// placesIn returns the place of each character by its offset, with JavaScript's line ends.
func placesIn(text string) []place {
	places, at := make([]place, len(text)), place{line: 1}
	for i, r := range text {
		places[i] = at
		at.column += utf16.RuneLen(r)
		if r == '\n' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			at = place{line: at.line + 1}
		}
	}
	return places
}
