package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// patience has room for a first install of all of a project's packages.
	patience = 15 * time.Minute
	// politeWait is how long an interrupted manager has to clean up, and its children to close their output.
	politeWait = 3 * time.Second
	// keptOutput bytes hold the last lines, which say what went wrong.
	keptOutput = 4 << 10
	shownLines = 20
)

// Failure is a command that did not succeed.
type Failure struct {
	Command string
	Err     error
	// Output is the end of what it printed. That is outside text, and can hold a registry's password.
	Output string
}

func (f *Failure) Error() string {
	if errors.Is(f.Err, exec.ErrNotFound) {
		program, _, _ := strings.Cut(f.Command, " ")
		return fmt.Sprintf("%s is not on the PATH: install it, and run the command again or run `%s` yourself", program, f.Command)
	}
	return fmt.Sprintf("`%s` failed (%v): mend what its last lines say, and run the command again", f.Command, f.Err)
}

// LastLines returns those of the output that are worth showing.
func (f *Failure) LastLines() []string {
	lines := strings.FieldsFunc(f.Output, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(f.Output) == keptOutput && len(lines) > 0 {
		lines = lines[1:] // half a secret would not be recognised
	}
	return lines[max(len(lines)-shownLines, 0):]
}

// Run returns nil or a *Failure.
func (c Command) Run(ctx context.Context) error {
	return run(ctx, filepath.Join(c.project, c.Dir), c.Words...)
}

func run(ctx context.Context, dir string, words ...string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var output lastBytes
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = dir, &output, &output, politeWait
	// Under NODE_ENV=production, adding a package removes those for development.
	command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool { return variable == "NODE_ENV=production" })
	if err := runWithChildren(ctx, command); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return &Failure{strings.Join(words, " "), err, string(output)}
	}
	return nil
}

type lastBytes []byte

func (b *lastBytes) Write(more []byte) (int, error) {
	*b = append(*b, more...)
	*b = (*b)[max(len(*b)-keptOutput, 0):]
	return len(more), nil
}
