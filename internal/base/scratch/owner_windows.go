package scratch

import "io/fs"

// isOurs: on Windows each user has a temporary folder of their own.
func isOurs(fs.FileInfo) bool { return true }
