package script

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/limit"
)

// esbuild recurses without a limit, and an overflow of Go's stack cannot be recovered.
const (
	maxSize = 200 << 10
	// maxDepth counts the brackets and operators that are open at once; written code stays far below.
	maxDepth = 1500
	// maxOperators bounds the depth of a file whose tokens were misread.
	maxOperators = 40_000
)

const (
	// parseTime is for all the files of a budget. Some TypeScript makes esbuild backtrack without end.
	parseTime = 3 * time.Second
	// maxParses at once bound the memory, also that of parses which were given up and cannot be stopped.
	maxParses = 2
)

// The limits.
const (
	errTooLarge    limit.Error = "larger than the 200 KiB that the scan parses"
	errTooDeep     limit.Error = "nested more deeply than the scan parses"
	errTooSlow     limit.Error = "not parsed, since the scan's 3 s for parsing are used up"
	errUnsupported limit.Error = "valid, but written in syntax that the scan does not follow"
)

type budget struct {
	spent   atomic.Int64 // a time.Duration
	running chan struct{}
	// refused has the SyntaxError of each source that failed, since several readers ask for one file.
	refused sync.Map
}

type source struct {
	loader api.Loader
	text   string
}

type budgetKey struct{}

// WithBudget makes every Parse under the returned context share one allowance of time and memory.
func WithBudget(ctx context.Context) context.Context {
	return context.WithValue(ctx, budgetKey{}, newBudget())
}

func newBudget() *budget { return &budget{running: make(chan struct{}, maxParses)} }

// budgetOf returns the context's budget, or else a new one.
func budgetOf(ctx context.Context) *budget {
	if b, shared := ctx.Value(budgetKey{}).(*budget); shared {
		return b
	}
	return newBudget()
}

// transform runs esbuild.
func (b *budget) transform(ctx context.Context, text string, options api.TransformOptions) (result api.TransformResult, err error) {
	left := parseTime - time.Duration(b.spent.Load())
	if left <= 0 {
		return result, errTooSlow
	}
	done, timeUp, turn := make(chan api.TransformResult, 1), time.After(left), b.running
	for {
		select {
		case turn <- struct{}{}:
			turn = nil
			go func() {
				began := time.Now()
				made := api.Transform(text, options)
				b.spent.Add(int64(time.Since(began)))
				<-b.running
				done <- made
			}()
		case result = <-done:
			return result, nil
		case <-timeUp:
			b.spent.Add(int64(parseTime))
			return result, errTooSlow
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

func checkSize(text string) error {
	if len(text) > maxSize {
		return errTooLarge
	}
	operators := 0
	for _, mark := range "([{!~+-*.=?:<&|`@" {
		operators += strings.Count(text, string(mark))
	}
	if operators > maxOperators || nestsTooDeeply(Tokens(text)) {
		return errTooDeep
	}
	return nil
}

// nestsTooDeeply counts each operator and keyword as a level, until its statement or item ends.
func nestsTooDeeply(tokens []Token) bool {
	var outer []int
	depth, floor, afterValue := 0, 0, false
	for _, token := range tokens {
		switch {
		case token.IsComment():
			continue
		case token.Nesting() > 0:
			outer = append(outer, floor, depth)
			depth++
			floor = depth
		case token.Nesting() < 0 && len(outer) > 0:
			floor, depth, outer = outer[len(outer)-2], outer[len(outer)-1], outer[:len(outer)-2]
		case token.Kind == js.SemicolonToken || token.Kind == js.CommaToken || afterValue && token.StartsLine && token.IsWord():
			depth = floor
		case !token.EndsValue():
			depth++
		}
		if afterValue = token.EndsValue(); depth > maxDepth {
			return true
		}
	}
	return false
}
