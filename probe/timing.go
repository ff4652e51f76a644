package probe

// Timing is what a response's Server-Timing holds. Other metrics are counted, never kept:
// they can name a tenant or a query.
type Timing struct {
	Entries      []Entry
	OtherMetrics int
}

// ParseTiming reads the lines of a Server-Timing header.
func ParseTiming(lines []string) Timing {
	var timing Timing
	for _, metric := range members(lines) {
		parts := splitUnquoted(metric, ';')
		switch parts[0] {
		case "":
		case "botscent":
			timing.Entries = append(timing.Entries, ParseEntry(description(parts[1:])))
		default:
			timing.OtherMetrics++
		}
	}
	return timing
}

// description returns the first desc, the one that a browser keeps.
func description(parameters []string) string {
	for _, text := range parameters {
		if name, value := parameter(text); name == "desc" {
			return value
		}
	}
	return ""
}
