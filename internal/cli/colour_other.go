//go:build !windows

package cli

import "io"

func enableColour(io.Writer) bool { return true }
