package history

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// programTimeout bounds one call, which only reads a local object.
const programTimeout = 10 * time.Second

var (
	errOtherOwner    = errors.New("git refuses a repository that another user owns (see safe.directory)")
	errProgramFailed = errors.New("git could not read the repository")
)

// Inside a git hook these point at the hook's repository, which may be another one.
var locationVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_PREFIX",
}

// program is the git program, run at the top of a working tree.
type program string

func (p program) resolve(ctx context.Context, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", ErrUnknownRevision
	}
	// Two steps, because ":/text" would take the suffix as part of its text.
	id, err := p.run(ctx, ErrUnknownRevision, "rev-parse", "--verify", "--quiet", revision)
	if err != nil {
		return "", err
	}
	id, err = p.run(ctx, ErrUnknownRevision, "rev-parse", "--verify", "--quiet", string(bytes.TrimSpace(id))+"^{commit}")
	return string(bytes.TrimSpace(id)), err
}

// run returns notFound for exit status 1. It never passes on git's own words, which hold absolute paths.
func (p program) run(ctx context.Context, notFound error, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	out, err := p.command(ctx, args...).Output()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !ran:
		return nil, errNeedsProgram
	case exit.ExitCode() == 1:
		return nil, notFound
	case bytes.Contains(exit.Stderr, []byte("safe.directory")):
		return nil, errOtherOwner
	}
	return nil, errProgramFailed
}

func (p program) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = string(p)
	command.WaitDelay = time.Second
	command.Env = append(slices.DeleteFunc(os.Environ(), isLocationVariable),
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", // the second stops a git too old for the first
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return command
}

func isLocationVariable(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	return slices.Contains(locationVariables, name)
}
