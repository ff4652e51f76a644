package probe

import "strings"

// Timing is what a response's Server-Timing holds. Other metrics are counted, never kept:
// they can name a tenant or a query.
type Timing struct {
	Entries      []Entry
	OtherMetrics int
	// HiddenBy is the metric at which Chrome stops reading, when that keeps every entry from the page.
	HiddenBy string
}

const (
	entryName  = "botscent"
	entryStart = entryName + `;desc="`
	// maxCulprit is enough of a metric to find where it is written.
	maxCulprit = 80
)

// ParseTiming reads the lines of a Server-Timing header as Chrome does: joined, and up to the first
// metric that it cannot read. If that finds no entry, it looks for those that an adapter wrote further on.
func ParseTiming(lines []string) (timing Timing) {
	header := strings.Join(lines, ", ")
	firstWritten := strings.Index(header, entryStart)
	reader, culpritStart := metricReader{rest: header}, 0
	for more := true; more; {
		// An empty metric is the fault of the one before, which has a comma too many.
		if start := len(header) - len(reader.rest); start < firstWritten && header[start] != ',' {
			culpritStart = start
		}
		name, desc := reader.metric()
		switch name {
		case "":
		case entryName:
			timing.Entries = append(timing.Entries, ParseEntry(desc))
		default:
			timing.OtherMetrics++
		}
		more = name != "" && reader.take(',')
	}
	if len(timing.Entries) == 0 && firstWritten > 0 {
		if timing.Entries = writtenEntries(header); len(timing.Entries) > 0 {
			timing.HiddenBy = trimSpace(header[culpritStart:min(firstWritten, culpritStart+maxCulprit)])
		}
	}
	return timing
}

func writtenEntries(header string) (entries []Entry) {
	parts := strings.Split(header, entryStart)
	for i, part := range parts[1:] {
		desc, _, _ := strings.Cut(part, `"`)
		if entry := ParseEntry(desc); entry.WellFormed() && strings.HasSuffix(trimSpace(parts[i]), ",") {
			entries = append(entries, entry)
		}
	}
	return entries
}

// metricReader has the steps of Blink's ParseServerTimingHeader.
type metricReader struct{ rest string }

// metric returns the name, which is empty if there is none, and the first desc.
func (m *metricReader) metric() (name, desc string) {
	if name = m.token(); name == "" {
		return "", ""
	}
	m.skipToSeparator()
	for described := false; m.take(';'); {
		parameter, value := m.token(), ""
		if parameter == "" {
			break
		}
		if m.take('=') {
			value = m.value()
			m.skipToSeparator()
		}
		if !described && strings.EqualFold(parameter, "desc") {
			desc, described = value, true
		}
	}
	return name, desc
}

func (m *metricReader) take(c byte) bool {
	rest, taken := strings.CutPrefix(strings.TrimLeft(m.rest, " \t"), string(c))
	m.rest = strings.TrimLeft(rest, " \t")
	return taken
}

func (m *metricReader) token() string {
	m.rest = strings.TrimLeft(m.rest, " \t")
	return m.until(func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`()<>@,;:\"/[]?=`, r) })
}

func (m *metricReader) skipToSeparator() { m.until(func(r rune) bool { return r == ',' || r == ';' }) }

func (m *metricReader) until(ends func(rune) bool) (passed string) {
	end := strings.IndexFunc(m.rest, ends)
	if end < 0 {
		end = len(m.rest)
	}
	passed, m.rest = m.rest[:end], m.rest[end:]
	return passed
}

func (m *metricReader) value() (value string) {
	if !strings.HasPrefix(m.rest, `"`) {
		return m.token()
	}
	value, m.rest = cutQuoted(m.rest)
	return value
}
