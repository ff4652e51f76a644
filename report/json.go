package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/internal/base/redact"
)

// WriteJSON writes a document so that people can read it too.
func WriteJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// ForStore returns the JSON to save: the result without the user's source code, and without what can be made again.
func (r Result) ForStore() json.RawMessage {
	r.Remedies, r.Report, r.History = nil, "", nil
	data, _ := json.Marshal(r) // a result has nothing that cannot be encoded
	return data
}

// ErrNewer says that a later release wrote a document, in a form that this one could misread.
var ErrNewer = errors.New("a newer release of botscent wrote it")

// ReadResult reads the JSON of one check, as this or any earlier release wrote it.
func ReadResult(data []byte) (Result, error) {
	result, err := read[Result](data, "the result of a check")
	if err == nil && gjson.GetBytes(data, "pages").Exists() {
		err = errors.New("it is the result of a crawl")
	}
	if err != nil {
		return Result{}, err
	}
	return result, result.upgrade()
}

// ReadCrawl reads the JSON of a crawl.
func ReadCrawl(data []byte) (Crawl, error) {
	crawl, err := read[Crawl](data, "the result of a crawl")
	if err == nil && (crawl.Version == "" || crawl.Pages == nil || !slices.Contains([]Verdict{Installed, Broken, Unverified}, crawl.Verdict)) {
		return Crawl{}, errors.New("it is not the result of a crawl")
	}
	for i := range crawl.Problems {
		crawl.Problems[i].markRequired()
	}
	return crawl, err
}

// ReadSweep reads the JSON of a sweep, as this or any earlier release wrote it.
func ReadSweep(data []byte) (Sweep, error) {
	sweep, err := read[Sweep](data, "the result of a sweep")
	if err != nil {
		return Sweep{}, err
	}
	if sweep.Version == "" || sweep.Sites == nil {
		return Sweep{}, errors.New("it is not the result of a sweep")
	}
	for i := range sweep.Sites {
		if err := sweep.Sites[i].upgrade(); err != nil {
			return Sweep{}, err
		}
	}
	sweep.Format = Format
	return sweep, nil
}

// read cleans what it decodes, since a file is outside text.
func read[Document any](data []byte, kind string) (document Document, err error) {
	err = json.Unmarshal(data, &document)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return document, fmt.Errorf("it is not whole JSON (%w)", err)
	}
	if gjson.GetBytes(data, "format").Int() > Format {
		return document, ErrNewer
	}
	if err != nil {
		return document, errors.New("it is not " + kind)
	}
	return Clean(document, &redact.Secrets{}), nil
}

// upgrade refuses what no release wrote, and gives a first-release check its one finding.
func (r *Result) upgrade() error {
	if r.Version == "" || r.URL == "" && r.Verdict != "" || r.Checks == nil ||
		!slices.Contains([]Verdict{"", Installed, Broken, Unverified, NotGraded}, r.Verdict) {
		return errors.New("it is not the result of a check")
	}
	for i, check := range r.Checks {
		if !slices.Contains(IDs(), check.ID) || !slices.Contains([]Outcome{Pass, Fail, Unknown, Skipped}, check.Outcome) {
			return fmt.Errorf("its check number %d has no known id and outcome", i+1)
		}
		if len(check.Findings) == 0 {
			r.Checks[i] = NewCheck(check.ID, check.Finding)
		}
		r.Checks[i].markRequired()
		if r.Format == 0 { // the first release did not say so, but gave a way to test only what it had left out
			r.Checks[i].Untested = check.Code == RequiredNotTested || (check.Outcome == Skipped && check.Fix.Text != "")
		}
	}
	r.Format = Format
	return nil
}

func (c *Check) markRequired() {
	c.Finding.markRequired()
	for i := range c.Findings {
		c.Findings[i].markRequired()
	}
}

// markRequired reads what earlier releases said only in words.
func (f *Finding) markRequired() {
	f.Required = f.Required || f.Code != RequiredNotTested && strings.HasSuffix(f.Observed, " (required)")
}
