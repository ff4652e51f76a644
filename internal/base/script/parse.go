// Package script reads one file of JavaScript or TypeScript.
//
// parse.go has esbuild strip types and JSX, within the limits of budget.go, and tdewolff/parse turn what is left
// into a syntax tree. module.go notes what the file imports and exports, variables.go what each name is given, and
// queries.go answers from those. walk.go and nodes.go help to read the tree, and lines.go leads from it back to the source.
//
// tokens.go and imports.go read the text as it was written: with its types, and even if it does not parse.
// jsx.go tells the text in JSX from code for them.
// names.go chooses the names that advice and edits bring into a file.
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

// Parse reads text in the language that the file's extension gives.
// The error is a *SyntaxError, a limit.Error or that of ctx.
func Parse(ctx context.Context, file, text string) (*Module, error) {
	b, options := budgetOf(ctx), optionsFor(file)
	if known, ok := b.refused.Load(source{options.Loader, text}); ok {
		return nil, new(known.(SyntaxError))
	}
	if err := checkSize(text); err != nil {
		return nil, err
	}
	result, err := b.transform(ctx, text, options)
	if err != nil {
		return nil, err
	}
	if len(result.Errors) > 0 {
		first := &SyntaxError{Message: result.Errors[0].Text}
		if at := result.Errors[0].Location; at != nil {
			first.Line = at.Line
		}
		b.refused.Store(source{options.Loader, text}, *first)
		return nil, first
	}
	// With room for its terminator the parser keeps this buffer instead of copying it.
	code := slices.Grow(result.Code, 1)
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil { // esbuild has accepted it
		return nil, errUnsupported
	}
	return newModule(file, tree, positions{source: text, output: code, sourceMap: result.Map}), nil
}

func optionsFor(file string) api.TransformOptions {
	loader := api.LoaderJSX
	switch path.Ext(file) {
	case ".ts", ".mts", ".cts":
		loader = api.LoaderTS
	case ".tsx":
		loader = api.LoaderTSX
	}
	return api.TransformOptions{
		Loader: loader,
		// Drops every comment, and the indentation that grows with the square of nesting.
		MinifyWhitespace: true,
		Charset:          api.CharsetUTF8,
		TsconfigRaw:      tsconfig,
		Supported:        map[string]bool{"decorators": false, "using": false},
		LegalComments:    api.LegalCommentsNone,
		Sourcemap:        api.SourceMapExternal,
		SourcesContent:   api.SourcesContentExclude,
		LogLevel:         api.LogLevelSilent,
	}
}
