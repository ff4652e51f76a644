//go:build unix

package devserver

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

const (
	// forceWait gives up on a process that cannot be killed, such as one under sudo.
	forceWait = 2 * time.Second
	// endPoll is the pause between looks at processes that are ending.
	endPoll = 10 * time.Millisecond
)

// tree is the processes of a command, under their keeper.
type tree struct {
	family   family
	lifeline io.Closer
	// exitCode is final once ended is closed.
	ended    chan struct{}
	exitCode int
}

func startTree(command Command, folder string, output *os.File) (*tree, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	keeper := &exec.Cmd{
		Path: self, Args: []string{keeperName, command.Line}, Dir: command.Dir, Env: command.Environ, Stdout: output, Stderr: output,
		// In a session of its own, it survives whatever kills this process's group.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	lifeline, err := keeper.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	t := &tree{family: family{keeper: keeper.Process.Pid, folder: folder}, lifeline: lifeline, ended: make(chan struct{})}
	go func() {
		defer close(t.ended)
		_ = keeper.Wait() // the exit code tells
		if status := keeper.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
			family{folder: folder}.end() // its id may be another process's by now
		}
		t.exitCode = keeper.ProcessState.ExitCode()
	}()
	return t, nil
}

func (t *tree) pids() []int { return t.family.pids() }

func (t *tree) stop() {
	t.lifeline.Close()
	<-t.ended
}

// family tells a command's processes from all others.
type family struct {
	// keeper is a process id, or 0 once the keeper is gone.
	keeper int
	folder string
	// hasChildren is the keeper's own knowledge, and nil in the check.
	hasChildren *atomic.Bool
}

// lives does not trust a list alone, which can miss a process that forks and exits meanwhile.
func (f family) lives() bool {
	return (f.hasChildren != nil && f.hasChildren.Load()) || len(f.pids()) > 0
}

// pids returns the processes that have the keeper's session or the folder's variable, and their
// descendants. Each sign alone can be lost: by setsid, by env -i, or with a parent that ended.
func (f family) pids() []int {
	ctx := inOwnNamespace(context.Background())
	all, _ := process.PidsWithContext(ctx) // without a list, there is nothing to find
	var members []int
	children := map[int][]int{}
	for _, pid := range all {
		candidate := &process.Process{Pid: pid}
		if f.isMarked(ctx, candidate) {
			members = append(members, int(pid))
		} else if parent, err := candidate.PpidWithContext(ctx); err == nil {
			children[int(parent)] = append(children[int(parent)], int(pid))
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i]]...)
	}
	return slices.DeleteFunc(members, func(pid int) bool { return pid == f.keeper })
}

func (f family) isMarked(ctx context.Context, candidate *process.Process) bool {
	if session, err := unix.Getsid(int(candidate.Pid)); err == nil && f.keeper != 0 && session == f.keeper {
		return true
	}
	environ, _ := candidate.EnvironWithContext(ctx) // another user's cannot be read, and is not ours
	return slices.Contains(environ, folderVariable+"="+f.folder)
}

// end asks each process once, so that a clean-up which that starts can run, and then kills what is left.
func (f family) end() {
	f.signal(syscall.SIGTERM, syscall.SIGCONT) // a stopped process has to go on to hear it
	for began := time.Now(); f.lives() && time.Since(began) < politeWait+forceWait; time.Sleep(endPoll) {
		if time.Since(began) > politeWait {
			f.signal(syscall.SIGKILL)
		}
	}
}

func (f family) signal(signals ...syscall.Signal) {
	for _, pid := range f.pids() {
		for _, signal := range signals {
			_ = syscall.Kill(pid, signal) // it may be gone already
		}
	}
}
