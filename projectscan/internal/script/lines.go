package script

import (
	"bytes"
	"reflect"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// positions leads from an offset in esbuild's output back to a line of the source.
type positions struct {
	offsets []int // ascending
	lines   []int
	exports []int // the offsets of export statements
}

// Line returns the source line of a token of the tree, such as a literal's Data.
// The tree keeps no positions, but a token is a slice of the output, so its address gives one.
func (f *File) Line(token []byte) int {
	return f.lineAt(int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(f.code).Pointer()))
}

// ExportLine returns the source line of the nth export statement, counted from 0.
func (f *File) ExportLine(n int) int {
	if exports := f.located().exports; n < len(exports) {
		return f.lineAt(exports[n])
	}
	return 1
}

func (f *File) lineAt(offset int) int {
	known := f.located()
	if i := sort.SearchInts(known.offsets, offset+1); i > 0 {
		return known.lines[i-1]
	}
	return 1
}

// located decodes the source map: ";" ends a line of output, "," a segment, and
// a segment's first and third numbers move the output column and the source line.
func (f *File) located() *positions {
	if f.positions != nil {
		return f.positions
	}
	f.positions = &positions{}
	mappings := gjson.GetBytes(f.sourceMap, "mappings").Str
	start, sourceLine := 0, 1
	for line := range bytes.Lines(f.code) {
		var segments string
		segments, mappings, _ = strings.Cut(mappings, ";")
		offset := start
		for segment := range strings.SplitSeq(segments, ",") {
			if numbers := decodeVLQ(segment); len(numbers) >= 3 {
				offset += bytesOfUnits(f.code[offset:], numbers[0])
				sourceLine += numbers[2]
				f.positions.add(f.code, offset, sourceLine)
			}
		}
		start += len(line)
	}
	return f.positions
}

func (p *positions) add(code []byte, offset, line int) {
	p.offsets, p.lines = append(p.offsets, offset), append(p.lines, line)
	// A segment never starts inside a string, so this is the keyword.
	startsStatement := offset == 0 || strings.IndexByte(";}\n", code[offset-1]) >= 0
	if rest, ok := bytes.CutPrefix(code[offset:], []byte("export")); ok && startsStatement && bytes.IndexAny(rest, " {*") == 0 {
		p.exports = append(p.exports, offset)
	}
}

// bytesOfUnits returns the length of the first UTF-16 units of code, in which a source map counts columns.
func bytesOfUnits(code []byte, units int) (length int) {
	for units > 0 && length < len(code) {
		r, size := utf8.DecodeRune(code[length:])
		units -= utf16.RuneLen(r)
		length += size
	}
	return length
}

func decodeVLQ(segment string) (numbers []int) {
	const (
		digits    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
		continues = 1 << 5
	)
	var value, shift int
	for i := range len(segment) {
		digit := strings.IndexByte(digits, segment[i])
		value |= digit &^ continues << shift
		if digit&continues != 0 {
			shift += 5
			continue
		}
		if value&1 != 0 {
			numbers = append(numbers, -(value >> 1))
		} else {
			numbers = append(numbers, value>>1)
		}
		value, shift = 0, 0
	}
	return numbers
}
