package devserver

import "golang.org/x/sys/unix"

// executable still names this program after its file was replaced, as by an install of packages.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans keeps a process whose parent has ended among the keeper's descendants.
func adoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, the family has its other signs
}
