package devserver

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	// endPoll is the pause between looks at processes that may have ended.
	endPoll = 50 * time.Millisecond
	// maxListed is far more processes than a server has.
	maxListed = 1024
)

// tree is the processes of a command, in a job. None can leave the job, and Windows ends them all
// when its handle closes, which also happens when this program is killed or crashes.
type tree struct {
	job   windows.Handle
	shell *exec.Cmd
	// exitCode is final once ended is closed.
	ended    chan struct{}
	exitCode int
}

func startTree(command Command, _ string, output *os.File) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	shell := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = command.Dir, command.Environ, output, output
	shell.SysProcAttr = &syscall.SysProcAttr{
		// cmd.exe does not read the quoting that os/exec writes.
		CmdLine: syscall.EscapeArg(shell.Path) + ` /d /s /c "` + command.Line + `"`,
		// Suspended, it can start nothing before it is in the job.
		CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP,
	}
	t := &tree{job: job, shell: shell, ended: make(chan struct{})}
	if err := t.start(); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	go t.watch()
	return t, nil
}

func (t *tree) start() error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	// Some servers and watchers exit when their input ends, so it stays open.
	if _, err := t.shell.StdinPipe(); err != nil {
		return err
	}
	if err := t.shell.Start(); err != nil {
		return err
	}
	if err := t.resumeInJob(); err != nil {
		return errors.Join(err, t.shell.Process.Kill())
	}
	return nil
}

func (t *tree) resumeInJob() error {
	shell, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(t.shell.Process.Pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(shell)
	if err := windows.AssignProcessToJobObject(t.job, shell); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(shell)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// watch also waits for a server that a command which succeeded has left in the background.
func (t *tree) watch() {
	defer close(t.ended)
	_ = t.shell.Wait() // the exit code tells
	t.exitCode = t.shell.ProcessState.ExitCode()
	for t.exitCode == 0 && len(t.pids()) > 0 {
		time.Sleep(endPoll)
	}
}

func (t *tree) pids() (pids []int) {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		pids             [maxListed]uintptr
	}
	_ = windows.QueryInformationJobObject(t.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil) // it fails for a list that is cut short
	for _, pid := range list.pids[:list.listed] {
		pids = append(pids, int(pid))
	}
	return pids
}

func (t *tree) stop() {
	// Without a console there is no polite way.
	if len(t.pids()) > 0 && windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(t.shell.Process.Pid)) == nil {
		for deadline := time.Now().Add(politeWait); len(t.pids()) > 0 && time.Now().Before(deadline); {
			time.Sleep(endPoll)
		}
	}
	if windows.TerminateJobObject(t.job, 1) == nil {
		<-t.ended
	}
	_ = windows.CloseHandle(t.job) // which ends whatever is left
}
