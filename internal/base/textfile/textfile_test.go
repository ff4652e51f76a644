package textfile

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func encode(text string, order binary.AppendByteOrder) []byte {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func TestDecodeReadsEveryEncodingAlike(t *testing.T) {
	const clean = "# café 日本語 🙂\nbotscent==1.0\n"
	encodings := map[string]func(string) []byte{
		"UTF-8":     func(s string) []byte { return []byte(s) },
		"UTF-16 LE": func(s string) []byte { return encode(s, binary.LittleEndian) },
		"UTF-16 BE": func(s string) []byte { return encode(s, binary.BigEndian) },
	}
	for name, save := range encodings {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			if got := Decode(save("\uFEFF" + strings.ReplaceAll(clean, "\n", lineEnd))); got != clean {
				t.Errorf("%s, line end %q: got %q", name, lineEnd, got)
			}
		}
	}
}

func TestDecodeOddInput(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"empty", "", ""},
		{"only a mark", "\xff\xfe", ""},
		{"UTF-16 cut in a character", "\xff\xfea\x00b", "a\uFFFD"},
		{"UTF-16 without a mark", "a\x00b\x00", "a\x00b\x00"},
		{"no mark", "a\r\nb", "a\nb"},
		{"a stray zero in UTF-8", "const a = '\x00' // text", "const a = '\x00' // text"},
		{"Latin-1", "caf\xe9", "caf\xe9"},
		{"a mark in the middle", "a\uFEFFb", "a\uFEFFb"},
	} {
		if got := Decode([]byte(c.data)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
