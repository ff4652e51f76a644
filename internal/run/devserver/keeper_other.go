//go:build unix && !linux

package devserver

import "os"

func executable() (string, error) { return os.Executable() }

// adoptOrphans has no means on macOS, where an orphan is known by its session or its environment.
func adoptOrphans() {}
