package ledger

import "golang.org/x/sys/unix"

func birthOf(path string) birth {
	var status unix.Stat_t
	if unix.Stat(path, &status) != nil {
		return birth{}
	}
	return birth{status.Ino, status.Btim.Nano()}
}
