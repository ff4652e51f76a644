package browser

import "os/exec"

// filterEvents does nothing on Windows, where chromedp hands its pipes over as raw handles.
func filterEvents(*exec.Cmd) (release func()) { return func() {} }
