// Package textfile reads text as editors and shells on any system save it.
package textfile

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewDecoder turns text with a byte-order mark into UTF-8 without one. Other bytes pass as they are.
func NewDecoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode returns data as NewDecoder reads it, with LF line ends.
func Decode(data []byte) string {
	text, _, _ := transform.Bytes(NewDecoder(), data) // bad input is replaced, never refused
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n")
}
