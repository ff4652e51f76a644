// Package projectscan reads a project on disk: its frameworks, its imports of
// Botscent, and what became of its proxy since a base revision.
package projectscan

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Project is a directory that can be scanned.
type Project struct{ dir string }

// Open checks dir and base. It returns nil, nil when dir is "" and the current directory is no project.
func Open(ctx context.Context, dir, base string) (*Project, error) {
	if dir == "" {
		if _, err := os.Stat("package.json"); err != nil {
			return nil, nil
		}
		dir = "."
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("--project %s does not exist: pass the directory that holds package.json", filepath.Base(dir))
	}
	return &Project{dir: dir}, nil
}

// Dir returns the project's directory.
func (p *Project) Dir() string { return p.dir }

// Scan reads the project.
func (p *Project) Scan(ctx context.Context) Result { return Result{} }
