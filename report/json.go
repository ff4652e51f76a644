package report

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"

	"botscent/internal/base/redact"
)

// Encoding makes the JSON that encoding/json does. That package itself would first prepare every type that a
// result can hold, which takes a twentieth of a check without a browser, and would hold a whole crawl in memory.
func Encoding() json.Options {
	return json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))
}

// crawlDocument is the JSON of a crawl, whose summary is that of its pages and not of its checks.
type crawlDocument struct {
	Result
	Summary Coverage `json:"summary"`
}

// WriteJSON writes a document so that people can read it too.
func WriteJSON(w io.Writer, document any) error {
	if result, is := document.(Result); is && result.IsCrawl() {
		document = crawlDocument{result, result.Coverage}
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, Encoding(), jsontext.WithIndent("  ")), document)
}

// ErrNewer says that a later release wrote a document, in a form that this one could misread.
var ErrNewer = errors.New("a newer release of botscent wrote it")

// ReadResult reads the JSON of a check or of a crawl, as this or any earlier release wrote it.
func ReadResult(data []byte) (Result, error) {
	if gjson.GetBytes(data, "summary.complete").Exists() {
		return readCrawl(data)
	}
	result, err := read[Result](data, "the result of a check")
	if err != nil {
		return Result{}, err
	}
	return result, result.upgrade()
}

func readCrawl(data []byte) (Result, error) {
	crawl, err := read[crawlDocument](data, "the result of a crawl")
	if err != nil {
		return Result{}, err
	}
	if !crawl.IsCrawl() || crawl.upgrade() != nil {
		return Result{}, errors.New("it is not the result of a crawl")
	}
	result := crawl.Result
	result.Coverage, result.Summary.Duration, result.CutShort = crawl.Summary, crawl.Summary.Duration, !crawl.Summary.Complete
	result = result.Concluded(WholeInstall, result.Checks)
	result.Verdict, result.Exit = crawl.Verdict, crawl.Exit // an earlier release may have had other rules
	return result, nil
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
	err = json.Unmarshal(data, &document, jsontext.AllowInvalidUTF8(true))
	if malformed, is := errors.AsType[*jsontext.SyntacticError](err); is {
		return document, fmt.Errorf("it is not whole JSON (%w)", malformed.Err)
	}
	if gjson.GetBytes(data, "format").Int() > Format {
		return document, ErrNewer
	}
	if err != nil {
		return document, errors.New("it is not " + kind)
	}
	return Clean(document, &redact.Secrets{}), nil
}
