// Package textfile reads text as editors and shells on any system save it.
package textfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

const byteOrderMark = "\uFEFF"

// sniffLength is how many leading bytes decide whether unmarked text is UTF-16.
const sniffLength = 512

// Decode returns data as UTF-8 with LF line ends and no byte-order mark.
// It reads UTF-16 of either byte order, marked or not. Other bytes pass as they are.
func Decode(data []byte) string {
	var text string
	if order := utf16Order(data); order != nil {
		text = decodeUTF16(data, order)
	} else {
		text = string(data)
	}
	text = strings.TrimPrefix(text, byteOrderMark)
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// utf16Order returns nil when data is not UTF-16. Without a mark, the sign is
// that ASCII characters leave a zero in every second byte.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	head := data[:min(len(data), sniffLength)]
	if bytes.IndexByte(head, 0) < 0 {
		return nil
	}
	var little, big int
	for i := 0; i+1 < len(head); i += 2 {
		switch first, second := head[i], head[i+1]; {
		case first != 0 && second == 0:
			little++
		case first == 0 && second != 0:
			big++
		}
	}
	units := len(head) / 2
	switch {
	case little*4 > units && little > big*4:
		return binary.LittleEndian
	case big*4 > units && big > little*4:
		return binary.BigEndian
	}
	return nil
}

func decodeUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
