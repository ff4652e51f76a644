package run

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"botscent/internal/base/prefer"
	"botscent/internal/base/shell"
	"botscent/internal/catalog"
	"botscent/projectscan"
)

// DevCommand is how a project starts its development server.
type DevCommand struct {
	// Line is for the system's shell. It runs in Dir, which counts from the project.
	Line, Dir string
}

func (c DevCommand) String() string {
	if c.Dir == "." {
		return c.Line
	}
	return c.Line + ", in " + c.Dir
}

// FindDevCommand picks the command for --dev. port is the one to listen on, or "".
// Its error is worded to follow "--dev".
func FindDevCommand(project *projectscan.Result, projectDir string, port string) (DevCommand, error) {
	hasScript := func(p projectscan.Package) bool { return devScript(p) != "" }
	isRoot := func(p projectscan.Package) bool { return p.Dir == "." }
	isPython := func(p projectscan.Package) bool { return p.Dev != nil }
	// Beside Python, a package.json often only builds styles and scripts.
	pythonWins := slices.ContainsFunc(project.Packages, isPython) &&
		!slices.ContainsFunc(project.Packages, func(p projectscan.Package) bool { return hasScript(p) && catalog.HasWebFramework(p) })
	candidates := slices.DeleteFunc(slices.Clone(project.Packages), func(p projectscan.Package) bool {
		return pythonWins && !isPython(p) || !pythonWins && (!hasScript(p) || !isRoot(p) && !p.Serves)
	})
	candidates = prefer.Best(candidates, isRoot, catalog.HasWebFramework)
	switch {
	case len(candidates) == 0:
		return DevCommand{}, errors.New("found no dev or start script, and no Python application that it can start: add one")
	case len(candidates) > 1:
		return DevCommand{}, fmt.Errorf("could start both %s and %s: name one with --project", candidates[0].Dir, candidates[1].Dir)
	case pythonWins:
		return pythonCommand(candidates[0], projectDir, port), nil
	case candidates[0].Manager == projectscan.Deno:
		return DevCommand{"deno task " + devScript(candidates[0]), candidates[0].Dir}, nil
	default:
		return DevCommand{string(candidates[0].Manager) + " run " + devScript(candidates[0]), candidates[0].Dir}, nil
	}
}

func devScript(p projectscan.Package) string {
	for _, name := range []string{"dev", "start"} {
		if p.Scripts[name] != "" {
			return name
		}
	}
	return ""
}

func pythonCommand(p projectscan.Package, projectDir string, port string) DevCommand {
	dir := cmp.Or(p.DevDir, p.Dir)
	words := slices.Concat(projectsPython(p, projectDir, dir), p.Dev[1:])
	if port = cmp.Or(port, freePort(p.DevDefaultPort)); port != strconv.Itoa(p.DevDefaultPort) {
		words = append(append(words, p.DevPort...), port)
	}
	return DevCommand{shell.Join(words...), dir}
}

// projectsPython returns the words that run Python in the project's own environment, from the folder from.
func projectsPython(p projectscan.Package, projectDir, from string) []string {
	program, ofSystem := "bin/python", "python3"
	if runtime.GOOS == "windows" {
		program, ofSystem = "Scripts/python.exe", "python"
	}
	for dir := p.Dir; ; dir = path.Dir(dir) {
		for _, environment := range []string{".venv", "venv"} {
			python := filepath.Join(dir, environment, program)
			if _, err := os.Stat(filepath.Join(projectDir, python)); err == nil {
				inside, _ := filepath.Rel(from, python) // both count from the project
				return []string{inside}
			}
		}
		if dir == "." {
			break
		}
	}
	if p.PythonManager != "" && p.PythonManager != projectscan.Pip {
		return []string{string(p.PythonManager), "run", "python"}
	}
	return []string{ofSystem}
}

// freePort returns the usual port unless that is taken: Python's servers do not move on by themselves.
func freePort(usual int) string {
	for _, port := range []string{strconv.Itoa(usual), "0"} {
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			defer listener.Close()
			return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
		}
	}
	return strconv.Itoa(usual)
}
