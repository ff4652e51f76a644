package report

import (
	"encoding/xml"
	"io"
	"strings"
	"time"
)

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped   int         `xml:"skipped,attr"` // Jenkins's schema allows it on a suite only
	Time      Seconds     `xml:"time,attr"`
	Timestamp time.Time   `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
	Notes     string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    ID           `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitReason `xml:"failure"`
	Skipped *junitReason `xml:"skipped"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Type    Code   `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a suite per site and a case per check. JUnit has no "unknown", so that is a
// skipped case, as an accepted problem is.
func WriteJUnit(w io.Writer, sites []Site) error {
	file := junitFile{Name: "botscent"}
	for _, site := range sites {
		suite := site.suite()
		file.Suites = append(file.Suites, suite)
		file.Tests += suite.Tests
		file.Failures += suite.Failures
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func (s Site) suite() junitSuite {
	suite := junitSuite{Name: s.Name, Time: s.Summary.Duration, Timestamp: s.RanAt, junitCounts: junitCounts{Tests: len(s.Checks)}}
	if suite.Notes = strings.Join(s.Notes, "\n"); s.CutShort {
		suite.Notes = cutShortWords + "\n" + suite.Notes
	}
	for _, check := range s.Checks {
		test := junitCase{Name: check.ID, Class: s.Name}
		switch {
		case check.Fails():
			test.Failure = &junitReason{check.Observed, check.Code, check.explanation()}
			suite.Failures++
		case check.Outcome != Pass:
			test.Skipped = &junitReason{Message: check.OutcomeWords() + ": " + check.Observed, Text: check.explanation()}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, test)
	}
	return suite
}
