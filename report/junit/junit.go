// Package junit writes results as JUnit XML, which CI servers show as tests.
package junit

import (
	"encoding/xml"
	"io"
	"strings"
	"time"

	"botscent/report"
	"botscent/report/words"
)

type file struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	counts
	Suites []suite `xml:"testsuite"`
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Skipped   int            `xml:"skipped,attr"` // Jenkins's schema allows it on a suite only
	Time      report.Seconds `xml:"time,attr"`
	Timestamp time.Time      `xml:"timestamp,attr"`
	Cases     []testCase     `xml:"testcase"`
	Notes     string         `xml:"system-out,omitempty"`
}

type testCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Failure *reason `xml:"failure"`
	Skipped *reason `xml:"skipped"`
}

type reason struct {
	Message string      `xml:"message,attr"`
	Type    report.Code `xml:"type,attr,omitempty"`
	Text    string      `xml:",chardata"`
}

// Write writes a suite per site and a case per check. JUnit has no "unknown", so that is a
// skipped case, as an accepted problem is, and as the pages are that a crawl missed.
func Write(w io.Writer, sites []report.Site) error {
	all := file{Name: "botscent"}
	for _, site := range sites {
		one := suiteOf(site)
		all.Suites = append(all.Suites, one)
		all.Tests += one.Tests
		all.Failures += one.Failures
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func suiteOf(site report.Site) suite {
	s := suite{Name: site.Name, Time: site.Summary.Duration, Timestamp: site.RanAt, Notes: strings.Join(site.Notes, "\n")}
	for _, check := range site.Checks {
		test := testCase{Name: string(check.ID), Class: site.Name}
		switch {
		case check.Fails():
			test.Failure = &reason{check.Observed, check.Code, words.Explanation(check.Lines()...)}
			s.Failures++
		case check.Outcome != report.Pass:
			test.Skipped = &reason{Message: words.Outcome(check.Finding) + ": " + check.Observed, Text: words.Explanation(check.Lines()...)}
			s.Skipped++
		}
		s.Cases = append(s.Cases, test)
	}
	if site.CutShort {
		s.Cases = append(s.Cases, testCase{Name: "every-page", Class: site.Name, Skipped: &reason{Message: words.CutShort, Text: s.Notes}})
		s.Skipped++
	}
	s.Tests = len(s.Cases)
	return s
}
