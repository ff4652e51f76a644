//go:build unix

package devserver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// The keeper is a second process of this program, between it and the command. It ends the command's
// processes when its standard input closes, which also happens when this program is killed or crashes.

const (
	// keeperName is the keeper's first argument, by which it knows itself. The second is the command.
	keeperName = "devserver-keeper"
	// backgroundPoll is the pause between looks at what a command left in the background.
	backgroundPoll = 100 * time.Millisecond
	// The exit codes are those of a shell.
	exitCannotRun, exitSignalBase = 126, 128
)

// init lets any program that can start a server be its keeper, a test included.
func init() {
	if len(os.Args) == 2 && os.Args[0] == keeperName {
		os.Exit(keep(os.Args[1], family{os.Getpid(), os.Getenv(folderVariable), new(atomic.Bool)}))
	}
}

// keep returns the command's exit code, once none of its processes is left.
func keep(line string, processes family) int {
	defer os.RemoveAll(processes.folder)
	defer processes.end()
	dismissed := make(chan os.Signal, 1)
	signal.Notify(dismissed, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // nothing comes but the end
		dismissed <- syscall.SIGHUP
	}()
	adoptOrphans()

	shell := exec.Command("/bin/sh", "-c", line)
	shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
	// A group of its own keeps a script's "kill 0" from reaching the keeper.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// Some servers and watchers exit when their input ends, so it stays open.
	input, err := shell.StdinPipe()
	if err == nil {
		defer input.Close()
		err = shell.Start()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exitCannotRun
	}
	exited := make(chan int, 1)
	processes.hasChildren.Store(true)
	go func() {
		reap(shell.Process.Pid, exited)
		processes.hasChildren.Store(false)
	}()
	select {
	case <-dismissed:
		return 0
	case code := <-exited:
		// A command that succeeded may have left its server in the background.
		for code == 0 && len(dismissed) == 0 && processes.lives() {
			time.Sleep(backgroundPoll)
		}
		return code
	}
}

// reap collects every child that ends, adopted ones included, until none is left. It tells the shell's exit code.
func reap(shell int, exited chan<- int) {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case errors.Is(err, syscall.ECHILD):
			return
		case pid != shell:
		case status.Signaled():
			exited <- exitSignalBase + int(status.Signal())
		default:
			exited <- status.ExitStatus()
		}
	}
}
