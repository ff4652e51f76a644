// Package metrics writes a sweep as gauges in Prometheus's text format, for node_exporter's textfile
// collector. It writes the few lines itself: Prometheus's own library would add protobuf's start-up
// to every command.
package metrics

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"botscent/internal/alert"
	"botscent/report"
)

// Mark is how a file of ours starts.
const Mark = "# HELP botscent_"

// File is a destination that holds the latest state of every listed site. Prometheus makes its own alerts of that.
type File struct {
	Path string
	// Write replaces the file at once.
	Write func(render func(io.Writer) error) error
	// Log gets the text of a dry run.
	Log io.Writer
}

// Deliver replaces the file.
func (f File) Deliver(_ context.Context, run alert.Run) error {
	var earlier []byte
	if info, err := os.Stat(f.Path); err == nil && info.Mode().IsRegular() && len(run.Sweep.Sites) < len(run.Listed) { // a pipe would wait for a writer
		earlier, _ = os.ReadFile(f.Path) // without it, the file gets this run's sites alone
	}
	render := func(w io.Writer) error {
		_, err := io.WriteString(w, text(run, string(earlier)))
		return err
	}
	if run.Dry {
		fmt.Fprintln(f.Log, "would write these metrics:")
		return render(f.Log)
	}
	return f.Write(render)
}

// siteGauge has series for each site.
type siteGauge struct {
	name, help string
	// series calls add with the labels of each, in alphabetical order.
	series func(site report.Site, add func(isSet bool, labels ...string))
}

func siteGauges() []siteGauge {
	return []siteGauge{
		{"botscent_verdict", "1 for the site's verdict, 0 for each other.", func(site report.Site, add func(bool, ...string)) {
			for _, verdict := range []report.Verdict{report.Installed, report.Broken, report.Unverified, report.NotGraded} {
				add(site.Verdict == verdict, label("site", site.Name), label("verdict", verdict))
			}
		}},
		{"botscent_check_failed", "1 if the check fails and that is not accepted. A skipped check has no series.", func(site report.Site, add func(bool, ...string)) {
			for _, check := range site.Checks {
				if check.Outcome != report.Skipped {
					add(check.Fails(), label("check", check.ID), label("site", site.Name))
				}
			}
		}},
		{"botscent_half_confirmed", "1 if the run saw this half of the install work.", func(site report.Site, add func(bool, ...string)) {
			for _, half := range report.HalfIDs() {
				if site.Verdict != report.NotGraded {
					add(site.Half(half) == report.Confirmed, label("half", half.HalfName()), label("site", site.Name))
				}
			}
		}},
	}
}

// text keeps the earlier series of the sites that --site left out, since a series that vanishes ends its alert.
func text(run alert.Run, earlier string) string {
	var out strings.Builder
	head := func(name, help string) { fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s gauge\n", name, help) }
	kept := seriesOfUnchecked(run, earlier)
	for _, gauge := range siteGauges() {
		head(gauge.name, gauge.help)
		for _, site := range run.Sweep.Sites {
			gauge.series(site, func(isSet bool, labels ...string) {
				value := 0
				if isSet {
					value = 1
				}
				fmt.Fprintf(&out, "%s{%s} %d\n", gauge.name, strings.Join(labels, ","), value)
			})
		}
		out.WriteString(strings.Join(kept[gauge.name], ""))
	}
	head("botscent_last_run_timestamp_seconds", "When the last sweep began, in seconds since 1970.")
	fmt.Fprintf(&out, "botscent_last_run_timestamp_seconds %d\n", run.Sweep.RanAt.Unix())
	head("botscent_run_duration_seconds", "How long the last sweep took.")
	fmt.Fprintf(&out, "botscent_run_duration_seconds %g\n", run.Sweep.Summary.Duration)
	return out.String()
}

// seriesOfUnchecked returns, by gauge, the earlier lines of the listed sites that this run did not check.
func seriesOfUnchecked(run alert.Run, earlier string) map[string][]string {
	unchecked := map[string]bool{}
	for name := range run.Listed {
		unchecked[label("site", name)] = true
	}
	for _, site := range run.Sweep.Sites {
		delete(unchecked, label("site", site.Name))
	}
	kept, siteLabel := map[string][]string{}, regexp.MustCompile(`site="(?:[^"\\]|\\.)*"`)
	for line := range strings.Lines(earlier) {
		if gauge, labels, _ := strings.Cut(line, "{"); unchecked[siteLabel.FindString(labels)] && strings.HasSuffix(line, "\n") {
			kept[gauge] = append(kept[gauge], line)
		}
	}
	return kept
}

// label takes cleaned text, which has no line break to escape.
func label[Text ~string](name string, value Text) string {
	return name + `="` + strings.ReplaceAll(strings.ReplaceAll(string(value), `\`, `\\`), `"`, `\"`) + `"`
}
