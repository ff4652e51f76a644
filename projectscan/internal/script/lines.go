package script

import (
	"bytes"
	"sort"
	"strings"

	"github.com/tidwall/gjson"
)

// positions leads from an offset in esbuild's output back to a line of the source.
type positions struct {
	offsets []int // ascending
	lines   []int
	exports []int // the offsets of export statements
}

// Line returns the source line of a token of the tree, such as a literal's Data.
func (f *File) Line(token []byte) int { return f.lineAt(cap(f.code) - cap(token)) }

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
		column := 0
		for segment := range strings.SplitSeq(segments, ",") {
			if numbers := decodeVLQ(segment); len(numbers) >= 3 {
				column += numbers[0]
				sourceLine += numbers[2]
				f.positions.offsets = append(f.positions.offsets, start+column)
				f.positions.lines = append(f.positions.lines, sourceLine)
			}
		}
		if bytes.HasPrefix(line, []byte("export ")) {
			f.positions.exports = append(f.positions.exports, start)
		}
		start += len(line)
	}
	return f.positions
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
