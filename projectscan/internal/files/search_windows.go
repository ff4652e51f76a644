package files

import "os"

func openToSearch(name string) (*os.File, error) { return os.Open(name) }
