// Package script parses JavaScript and TypeScript. esbuild strips types and JSX,
// and tdewolff/parse turns what is left into a syntax tree.
package script

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"botscent/projectscan/internal/files"
)

// esbuild recurses without a limit, and an overflow of Go's stack cannot be recovered.
const (
	maxSize      = 200 << 10
	maxBrackets  = 400    // open at once; written code stays far below
	maxOperators = 40_000 // in all; each can add a level without a bracket
)

// parseTimeout ends the wait for TypeScript that makes esbuild backtrack without end.
const parseTimeout = 3 * time.Second

// Unused imports must survive, and the second parser rejects decorators.
const tsconfig = `{"compilerOptions": {"verbatimModuleSyntax": true, "experimentalDecorators": true}}`

// Extensions returns the extensions of source files, in the order that bundlers try them.
func Extensions() []string {
	return []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts"}
}

// IsSource reports whether the file is JavaScript or TypeScript.
func IsSource(file string) bool { return slices.Contains(Extensions(), path.Ext(file)) }

// SyntaxError is the first error in a file.
type SyntaxError struct {
	Line    int // 0 if unknown
	Message string
}

func (e *SyntaxError) Error() string { return "syntax error: " + e.Message }

// File is a parsed source file.
type File struct {
	AST       *js.AST
	code      []byte // esbuild's output, which the tree's tokens are slices of
	sourceMap []byte
	positions *positions
}

// Parse reads text in the language that name's extension gives.
// The error is a *SyntaxError, files.ErrTooLarge or that of ctx.
func Parse(ctx context.Context, name, text string) (*File, error) {
	if len(text) > maxSize || mayOverflow(text) {
		return nil, files.ErrTooLarge
	}
	done := make(chan api.TransformResult, 1)
	go func() { done <- api.Transform(text, optionsFor(name)) }()
	select {
	case result := <-done:
		return treeOf(result)
	case <-time.After(parseTimeout):
		return nil, files.ErrTooLarge
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func optionsFor(name string) api.TransformOptions {
	loader := api.LoaderJSX
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		loader = api.LoaderTS
	case ".tsx":
		loader = api.LoaderTSX
	}
	return api.TransformOptions{
		Loader: loader,
		// Drops every comment, and the indentation that grows with the square of nesting.
		MinifyWhitespace: true,
		TsconfigRaw:      tsconfig,
		Supported:        map[string]bool{"decorators": false, "using": false},
		LegalComments:    api.LegalCommentsNone,
		Sourcemap:        api.SourceMapExternal,
		SourcesContent:   api.SourcesContentExclude,
		LogLevel:         api.LogLevelSilent,
	}
}

func treeOf(result api.TransformResult) (*File, error) {
	if len(result.Errors) > 0 {
		first := &SyntaxError{Message: result.Errors[0].Text}
		if at := result.Errors[0].Location; at != nil {
			first.Line = at.Line
		}
		return nil, first
	}
	// With room for its terminator the parser keeps this buffer instead of copying it.
	code := slices.Grow(result.Code, 1)
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if parseErr, ok := errors.AsType[*parse.Error](err); ok {
		return nil, &SyntaxError{Message: parseErr.Message}
	}
	if err != nil {
		return nil, &SyntaxError{Message: fmt.Sprint(err)}
	}
	return &File{AST: tree, code: code, sourceMap: result.Map}, nil
}

// mayOverflow counts characters, in strings and comments too, so it errs towards yes.
func mayOverflow(text string) bool {
	var open, operators int
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '[' || c == '{':
			open++
			operators++
		case c == ')' || c == ']' || c == '}':
			open = max(0, open-1)
		case strings.IndexByte("!~+-*.=?:<&|`@", c) >= 0:
			operators++
		}
		if open > maxBrackets || operators > maxOperators {
			return true
		}
	}
	return false
}
