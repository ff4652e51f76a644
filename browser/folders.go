package browser

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"botscent/internal/base/scratch"
)

const (
	// maxTempPath: Chrome keeps a socket under TMPDIR and dies when that path passes 62 characters.
	maxTempPath = 62
	// removePatience covers children that still write, and Windows, which keeps their files locked.
	removePatience = 3 * time.Second
)

// folders hold every file that Chrome writes, so that removing them leaves nothing behind.
type folders struct {
	root string
	// temp is root, unless that is too long for Chrome's socket.
	temp string
	made []*scratch.Folder
}

func (f *folders) create() error {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	root, err := scratch.Make(parent)
	if err != nil {
		return err
	}
	*f = folders{root.Path, root.Path, []*scratch.Folder{root}}
	if len(f.root) > maxTempPath && runtime.GOOS != "windows" {
		if short, err := scratch.Make("/tmp"); err == nil {
			f.temp, f.made = short.Path, append(f.made, short)
		}
	}
	return nil
}

func (f folders) environment() []string {
	environment := []string{
		"TMPDIR=" + f.temp, "TMP=" + f.temp, "TEMP=" + f.temp, "MAC_CHROMIUM_TMPDIR=" + f.temp,
		"GSETTINGS_BACKEND=memory",                                   // otherwise dconf writes under the user's cache folder
		"BREAKPAD_DUMP_LOCATION=" + filepath.Join(f.root, "crashes"), // otherwise under the user's own profile
	}
	// Chrome makes a store of certificate authorities there. One that exists is the user's, and is used.
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	if _, err := os.Stat(filepath.Join(data, "pki")); err != nil {
		environment = append(environment, "XDG_DATA_HOME="+f.root)
	}
	return environment
}

func (f folders) remove() error {
	deadline := time.Now().Add(removePatience)
	for _, folder := range f.made {
		for err := folder.Remove(); err != nil; err = folder.Remove() {
			if time.Now().After(deadline) {
				return fmt.Errorf("could not remove Chrome's files: delete %s by hand: %w", folder.Path, err)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil
}
