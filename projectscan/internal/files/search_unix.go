//go:build unix

package files

import (
	"errors"
	"syscall"
)

// descriptor is an open file without os.File's two more system calls, which are a third of a search's.
type descriptor int

func openToSearch(name string) (descriptor, error) {
	return uninterrupted(func() (descriptor, error) {
		fd, err := syscall.Open(name, readFlags|syscall.O_CLOEXEC, 0)
		return descriptor(fd), err
	})
}

func (d descriptor) Read(buffer []byte) (int, error) {
	return uninterrupted(func() (int, error) { return syscall.Read(int(d), buffer) })
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }

func uninterrupted[Result any](call func() (Result, error)) (Result, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}
