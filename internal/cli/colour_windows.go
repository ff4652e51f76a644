package cli

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// enableColour turns on escape sequences, which the classic console prints as text unless asked.
func enableColour(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	console := windows.Handle(file.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
