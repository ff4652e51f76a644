package webpage

import (
	"slices"
	"strings"

	"botscent/report"
)

// knownFaults are the accepted failures. They leave the verdict alone, but the reader did not accept them, and must be told.
type knownFaults []problem

func knownFaultsOf(result report.Result) knownFaults {
	return slices.DeleteFunc(problemsOf("", result.Checks), func(p problem) bool { return !p.Accepted || p.Outcome != report.Fail })
}

func knownFaultsOfSweep(sweep report.Sweep) (known knownFaults) {
	for _, site := range sweep.Sites {
		known = append(known, knownFaultsOf(site.Result)...)
	}
	return known
}

// clause follows a verdict that does not tell of a fault itself.
func (k knownFaults) clause(verdict report.Verdict) string {
	if len(k) == 0 || verdict != report.Installed && verdict != report.Unverified {
		return ""
	}
	return ", with " + report.Plural(len(k), "known fault")
}

func (k knownFaults) sentence() string {
	if len(k) == 0 {
		return ""
	}
	text := " " + report.Plural(len(k), "fault") + " was accepted as known, and is not fixed."
	if len(k) > 1 {
		text = " " + report.Plural(len(k), "fault") + " were accepted as known, and are not fixed."
	}
	if at := slices.IndexFunc(k, func(p problem) bool { return p.HarmsPeople }); at >= 0 {
		text += " This affects visitors: " + strings.ToLower(k[at].Meaning[:1]) + k[at].Meaning[1:] + "."
	}
	return text
}

// tone gives no green tick beside a fault, but the mark of an accepted check.
func (k knownFaults) tone(verdict report.Verdict) report.Outcome {
	if len(k) > 0 && verdict == report.Installed {
		return report.Skipped
	}
	return toneOf(verdict)
}
