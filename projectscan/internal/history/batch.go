package history

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"botscent/projectscan/internal/files"
)

// batch is one git process that hands out any number of objects; a trace reads thousands.
type batch struct {
	command *exec.Cmd
	ask     io.Writer
	answers *bufio.Reader
	stop    context.CancelFunc
}

func (p program) startBatch(ctx context.Context) (*batch, error) {
	ctx, stop := context.WithCancel(ctx)
	b := &batch{command: p.command(ctx, "cat-file", "--batch"), stop: stop}
	b.ask, _ = b.command.StdinPipe() // both fail only for a command that has started
	answers, _ := b.command.StdoutPipe()
	if b.answers = bufio.NewReader(answers); b.command.Start() != nil {
		stop()
		return nil, errNeedsProgram
	}
	return b, nil
}

// object's error leaves the batch unusable.
func (b *batch) object(kind, id string) ([]byte, error) {
	defer time.AfterFunc(programTimeout, b.stop).Stop()
	fmt.Fprintln(b.ask, id)
	head, _ := b.answers.ReadString('\n')
	fields := strings.Fields(head)
	if len(fields) != 3 || fields[1] != kind {
		return nil, errMissingObject
	}
	size, _ := strconv.Atoi(fields[2])
	if size > files.MaxSize {
		return nil, files.ErrTooLarge
	}
	data := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(b.answers, data); err != nil {
		return nil, errMissingObject
	}
	return data[:size], nil
}

func (b *batch) close() {
	b.stop()
	_ = b.command.Wait() // it was killed
}
