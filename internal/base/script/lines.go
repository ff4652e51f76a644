package script

import (
	"bytes"
	"reflect"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-sourcemap/sourcemap"
)

// positions leads from an offset in esbuild's output back to the source.
type positions struct {
	mappings       *sourcemap.Consumer // nil if there are none
	output, source lineIndex
	exports        []int // the offsets of export statements in the output
}

// place is a line, counted from 1, and a column in UTF-16 units, as a source map has them.
type place struct{ line, column int }

// Line returns the source line of a token of the tree, such as a literal's Data.
func (f *File) Line(token []byte) int { return f.located().origin(f.outputOffset(token)).line }

// Offset returns where a token of the tree starts in the source.
func (f *File) Offset(token []byte) int {
	return f.located().source.offset(f.located().origin(f.outputOffset(token)))
}

// ExportLine returns the source line of the nth export statement, counted from 0.
func (f *File) ExportLine(n int) int { return f.exportPlace(n).line }

// ExportOffset returns where the nth export statement starts in the source: at its keyword, or at a token just after it.
func (f *File) ExportOffset(n int) int { return f.located().source.offset(f.exportPlace(n)) }

func (f *File) exportPlace(n int) place {
	if known := f.located(); n < len(known.exports) {
		return known.origin(known.exports[n])
	}
	return place{line: 1}
}

// outputOffset: the tree keeps no positions, but a token is a slice of the output, so its address gives one.
func (f *File) outputOffset(token []byte) int {
	return int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(f.code).Pointer())
}

func (p *positions) origin(offset int) place {
	if p.mappings == nil || offset < 0 || offset > len(p.output.text) {
		return place{line: 1}
	}
	at := p.output.place(offset)
	_, _, line, column, _ := p.mappings.Source(at.line, at.column)
	return place{max(line, 1), column}
}

func (f *File) located() *positions {
	if f.positions != nil {
		return f.positions
	}
	known := &positions{output: indexLines(string(f.code)), source: indexLines(f.source)}
	known.mappings, _ = sourcemap.Parse("", f.sourceMap) // a file without code has none
	for offset := range f.code {
		rest, isWord := bytes.CutPrefix(f.code[offset:], []byte("export"))
		if !isWord || len(rest) == 0 || strings.IndexByte(" {*", rest[0]) < 0 {
			continue
		}
		// A mapping never starts inside a string, so where one does, this is the keyword.
		if offset == 0 || strings.IndexByte(";}\n", f.code[offset-1]) >= 0 && known.origin(offset) != known.origin(offset-1) {
			known.exports = append(known.exports, offset)
		}
	}
	f.positions = known
	return known
}

// lineIndex converts between offsets and places, with JavaScript's line ends.
type lineIndex struct {
	text   string
	starts []int
	ascii  bool
}

func indexLines(text string) lineIndex {
	index := lineIndex{text, []int{0}, true}
	for i, r := range text {
		index.ascii = index.ascii && r < utf8.RuneSelf
		if r == '\n' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			index.starts = append(index.starts, i+utf8.RuneLen(r))
		}
	}
	return index
}

func (x lineIndex) place(offset int) place {
	line := sort.SearchInts(x.starts, offset+1)
	before := x.text[x.starts[line-1]:offset]
	if x.ascii {
		return place{line, len(before)}
	}
	return place{line, len(utf16.Encode([]rune(before)))}
}

func (x lineIndex) offset(at place) int {
	offset := x.starts[min(at.line, len(x.starts))-1]
	for units := at.column; units > 0 && offset < len(x.text); {
		r, size := utf8.DecodeRune([]byte(x.text[offset:min(offset+utf8.UTFMax, len(x.text))]))
		units, offset = units-utf16.RuneLen(r), offset+size
	}
	return offset
}
