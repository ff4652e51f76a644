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

// WriteJSON writes a document so that people can read it too. The summary of a crawl is that of its pages.
func WriteJSON(w io.Writer, document any) error {
	if result, is := document.(Result); is && result.IsCrawl() {
		document = struct {
			Result
			Summary Coverage `json:"summary"`
		}{result, result.Coverage}
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, Encoding(), jsontext.WithIndent("  ")), document)
}

var (
	// ErrNewer says that a later release wrote a document, in a form that this one could misread.
	ErrNewer    = errors.New("a newer release of botscent wrote it")
	errNoResult = errors.New("it is not the result of a check or a crawl")
	errNoSweep  = errors.New("it is not the result of a sweep")
)

// ReadResult reads the JSON of a check or of a crawl, as this or any earlier release wrote it.
func ReadResult(data []byte) (Result, error) {
	result, err := read[Result](data, errNoResult)
	if err == nil {
		err = result.upgrade()
	}
	summary := gjson.GetBytes(data, "summary")
	if err != nil || !summary.Get("complete").Exists() {
		return result, err
	}
	if !result.IsCrawl() || json.Unmarshal([]byte(summary.Raw), &result.Coverage) != nil {
		return result, errNoResult
	}
	counted := result.Concluded(WholeInstall, result.Checks)
	result.Summary, result.Fixes, result.CutShort = counted.Summary, counted.Fixes, !result.Coverage.Complete
	return result, nil
}

// ReadSweep reads the JSON of a sweep, as this or any earlier release wrote it.
func ReadSweep(data []byte) (Sweep, error) {
	sweep, err := read[Sweep](data, errNoSweep)
	if err != nil {
		return Sweep{}, err
	}
	if sweep.Version == "" || sweep.Sites == nil {
		return Sweep{}, errNoSweep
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
func read[Document any](data []byte, otherKind error) (document Document, err error) {
	err = json.Unmarshal(data, &document, jsontext.AllowInvalidUTF8(true))
	if malformed, is := errors.AsType[*jsontext.SyntacticError](err); is {
		return document, fmt.Errorf("it is not whole JSON (%w)", malformed.Err)
	}
	if gjson.GetBytes(data, "format").Int() > Format {
		return document, ErrNewer
	}
	if err != nil {
		return document, otherKind
	}
	return Clean(document, &redact.Secrets{}), nil
}
