package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const noticesName = "THIRD_PARTY_NOTICES.txt"

// notices gathers the licence files of Go and of each module that is linked into the platform's binary.
func notices(ctx context.Context, platform target) ([]byte, error) {
	const each = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}	{{.Dir}}{{end}}{{else}}Go's standard library	{{.Root}}{{end}}`
	listed, err := goCommand(ctx, platform, "list", "-deps", "-f", each, commandPackage).Output()
	if err != nil {
		return nil, fmt.Errorf("go list for %s: %w", platform, err)
	}
	text := []byte("botscent contains the following software, each under its own licence.\n")
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(listed)), "\n"))) {
		name, dir, _ := strings.Cut(line, "\t")
		if dir == "" {
			continue
		}
		licences, err := licencesIn(dir)
		if err != nil {
			return nil, fmt.Errorf("the licence of %s: %w", name, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%s", name, strings.Repeat("=", len(name)), licences)
	}
	return text, nil
}

func licencesIn(dir string) (text []byte, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		isNotice := slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "PATENTS"}, func(word string) bool {
			return strings.HasPrefix(strings.ToUpper(entry.Name()), word)
		})
		if !isNotice || entry.IsDir() || filepath.Ext(entry.Name()) == ".go" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s\n", strings.TrimSpace(string(content)))
	}
	if text == nil {
		return nil, fmt.Errorf("%s has no licence file: a release cannot ship without it", dir)
	}
	return text, nil
}
