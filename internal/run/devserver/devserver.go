// Package devserver runs a project's server for the length of a check. It returns facts, never outcomes.
//
// Start runs the command with the variables of environment.go, as a tree of processes that cannot
// outlive this one (the tree files, and on Unix the keeper). output.go drains what they print into
// their last lines, the addresses that they name (printed.go) and the library's verdicts
// (verdicts.go). Await asks the ports on which they listen (listeners.go) until choose.go can tell
// which is the site.
package devserver

import (
	"os"
	"sync"
	"time"

	"botscent/internal/base/scratch"
)

const (
	// politeWait is how long a server has to shut down by itself.
	politeWait = 3 * time.Second
	// lastOutputWait bounds the wait for the end of the output, which a process of another user can hold open.
	lastOutputWait = 500 * time.Millisecond
)

// Command is a line for the system's shell, and where it runs.
type Command struct {
	Line, Dir string
	Environ   []string
}

// Server is one start of a command. It is safe for concurrent use.
type Server struct {
	tree   *tree
	output *output
	stop   func()
}

// Start returns as soon as the command runs. Call Stop.
func Start(command Command) (*Server, error) {
	folder, err := scratch.Make(os.TempDir())
	if err != nil {
		return nil, err
	}
	server, err := startIn(folder, command)
	if err != nil {
		_ = folder.Remove() // a later run removes what stays
	}
	return server, err
}

func startIn(folder *scratch.Folder, command Command) (_ *Server, err error) {
	if command.Environ, err = prepareEnvironment(command.Environ, folder.Path); err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	processes, err := startTree(command, folder.Path, writer)
	if err != nil {
		reader.Close()
		return nil, err
	}
	server := &Server{tree: processes, output: newOutput()}
	go server.output.drain(reader)
	server.stop = sync.OnceFunc(func() {
		processes.stop()
		select {
		case <-server.output.drained:
		case <-time.After(lastOutputWait):
		}
		reader.Close()
		_ = folder.Remove()
	})
	return server, nil
}

// Stop returns once every process of the command has ended. It may be called again.
func (s *Server) Stop() { s.stop() }

// Ended reports whether the command has failed, or has left no process.
func (s *Server) Ended() bool {
	select {
	case <-s.tree.ended:
		return true
	default:
		return false
	}
}
