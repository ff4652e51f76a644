package browser

import "os/exec"

// contain has nothing to do on Windows. Chrome's children end with their parent, and its events
// cannot be filtered, since chromedp hands its pipes over as raw handles.
func contain(*exec.Cmd) (sweep func()) { return func() {} }
