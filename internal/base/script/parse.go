// Package script parses JavaScript and TypeScript. esbuild strips types and JSX,
// and tdewolff/parse turns what is left into a syntax tree.
package script

import (
	"context"
	"path"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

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
	source    string
	code      []byte // esbuild's output, which the tree's tokens are slices of
	sourceMap []byte
	positions *positions
}

// Parse reads text in the language that name's extension gives.
// The error is a *SyntaxError, a limit.Error or that of ctx.
func Parse(ctx context.Context, name, text string) (*File, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	result, err := within(ctx, func() api.TransformResult { return api.Transform(text, optionsFor(name)) })
	if err != nil {
		return nil, err
	}
	return treeOf(text, result)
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

func treeOf(source string, result api.TransformResult) (*File, error) {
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
	if err != nil { // esbuild has accepted it
		return nil, errUnsupported
	}
	return &File{AST: tree, source: source, code: code, sourceMap: result.Map}, nil
}
