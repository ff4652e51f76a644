package ledger

import "golang.org/x/sys/unix"

func birthOf(path string) birth {
	var status unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &status) != nil || status.Mask&unix.STATX_BTIME == 0 {
		return birth{}
	}
	return birth{status.Ino, status.Btime.Sec*1e9 + int64(status.Btime.Nsec)}
}
