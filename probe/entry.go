package probe

import (
	"strconv"
	"strings"
	"time"
)

const (
	maxEntryBytes = 256

	digits      = "0123456789"
	nameChars   = "abcdefghijklmnopqrstuvwxyz" + digits + "-"
	reasonChars = nameChars + "._"
)

// Flaw says which rule of the entry's grammar a value breaks.
type Flaw string

// The flaws, worded to follow "the entry".
const (
	NoDescription Flaw = "has no desc"
	TooLong       Flaw = "is longer than 256 bytes"
	TooFewParts   Flaw = "is not version;name;time;reasons"
	BadVersion    Flaw = "has an unreadable version"
	OtherMajor    Flaw = "is not of version 1"
	BadName       Flaw = "has an unreadable name"
	BadTime       Flaw = "has no usable time"
	BadReasons    Flaw = "has unreadable reasons"
	BadExtension  Flaw = "has an unreadable later part"
)

// Entry is one botscent metric. A value with a flaw is discarded whole: only Raw and Flaw are set.
type Entry struct {
	Raw     string
	Flaw    Flaw
	Name    string
	Time    time.Time
	Reasons []string
}

// WellFormed reports whether the entry keeps every rule of the grammar.
func (e Entry) WellFormed() bool { return e.Flaw == "" }

// ParseEntry reads the desc of a botscent metric.
func ParseEntry(desc string) Entry {
	if flaw := findFlaw(desc); flaw != "" {
		return Entry{Raw: desc, Flaw: flaw}
	}
	parts := strings.Split(desc, ";")
	milliseconds, _ := strconv.ParseInt(parts[2], 10, 64) // at most 15 digits
	return Entry{Raw: desc, Name: parts[1], Time: time.UnixMilli(milliseconds), Reasons: strings.Split(parts[3], ",")}
}

func findFlaw(desc string) Flaw {
	if desc == "" {
		return NoDescription
	}
	if len(desc) > maxEntryBytes {
		return TooLong
	}
	parts := strings.Split(desc, ";")
	if len(parts) < 4 {
		return TooFewParts
	}
	major, minor, hasMinor := strings.Cut(parts[0], ".")
	switch {
	case !madeOf(major, digits, 1, 3) || (hasMinor && !madeOf(minor, digits, 1, 3)):
		return BadVersion
	case strings.TrimLeft(major, "0") != "1":
		return OtherMajor
	case !madeOf(parts[1], nameChars, 0, 64):
		return BadName
	case !madeOf(parts[2], digits, 1, 15):
		return BadTime
	}
	for reason := range strings.SplitSeq(parts[3], ",") {
		if !madeOf(reason, reasonChars, 1, 80) {
			return BadReasons
		}
	}
	if strings.ContainsFunc(desc, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return BadExtension
	}
	return ""
}

func madeOf(text, alphabet string, shortest, longest int) bool {
	return len(text) >= shortest && len(text) <= longest && strings.Trim(text, alphabet) == ""
}
