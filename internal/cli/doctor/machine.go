package doctor

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"botscent/probe"
)

const (
	gigabyte = 1e9
	// Chrome keeps its profile and its shared memory in the temporary folder.
	roomyTemp, leastTemp = 1 * gigabyte, 0.5 * gigabyte
	// gitPatience ends a git that hangs.
	gitPatience = 5 * time.Second
)

func tempRow() Row {
	folder := os.TempDir()
	trial, err := os.CreateTemp(folder, "botscent-")
	if err == nil {
		err = errors.Join(trial.Close(), os.Remove(trial.Name()))
	}
	if err != nil {
		return row("temp", Error, "%s cannot be written to: %v", folder, err).recommend("Point TMPDIR at a folder that you can write to.")
	}
	free, err := freeBytes(folder)
	if err != nil {
		return row("temp", Warn, "%s is writable; its free space is unknown: %v", folder, err).recommend("Make sure that the temporary folder has 1 GB free.")
	}
	return spaceRow(folder, free)
}

func spaceRow(folder string, free uint64) Row {
	found := row("temp", OK, "%s is writable, with %.2f GB free", folder, float64(free)/gigabyte)
	switch {
	case free >= roomyTemp:
		return found
	case free >= leastTemp:
		found.Status = Warn
	default:
		found.Status = Error
	}
	return found.recommend("Free 1 GB in the temporary folder, or point TMPDIR at a larger one.")
}

func gitRow(ctx context.Context) Row {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	command := exec.CommandContext(ctx, "git", "--version")
	command.WaitDelay = time.Second
	version, err := command.Output()
	if err != nil {
		return row("git", Warn, "no git program runs here; ordinary repositories are read without one").
			recommend("Install git if the project's repository uses SHA-256, reftable or git maintenance.")
	}
	return row("git", OK, "%s", strings.TrimSpace(string(version)))
}

func proxyRow(getenv func(string) string) Row {
	proxy, err := probe.ProxyFromEnvironment(getenv)
	switch {
	case err != nil:
		return row("proxy", Error, "%v", err).recommend("Correct or unset the proxy variable.")
	case proxy.HTTP == nil && proxy.HTTPS == nil:
		return row("proxy", OK, "none: requests and Chrome connect directly")
	default:
		direct := strings.Join(append([]string{"loopback"}, proxy.Bypass...), ", ")
		return row("proxy", OK, "http %s; https %s; direct for %s", route(proxy.HTTP), route(proxy.HTTPS), direct)
	}
}

func route(server *url.URL) string {
	switch {
	case server == nil:
		return "direct"
	case server.User != nil:
		return "through " + server.Scheme + "://" + server.Host + " (with credentials)"
	default:
		return "through " + server.Scheme + "://" + server.Host
	}
}
