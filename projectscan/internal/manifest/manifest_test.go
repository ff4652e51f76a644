package manifest

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type table = map[string]string

func TestParse(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       Manifest
	}{
		{
			PackageJSON, `{"name": "a", "type": "module", "main": "m.js", "packageManager": "pnpm@10", "scripts": {"dev": "vite"},
			"dependencies": {"next": "16"}, "devDependencies": {"next": "15", "vite": "7"}, "workspaces": ["apps/*"]}`,
			Manifest{
				Name: "a", Module: true, Main: "m.js", Manager: "pnpm", Scripts: table{"dev": "vite"},
				Dependencies: table{"next": "16", "vite": "7"}, Workspaces: Globs{"apps/*"}, Catalogs: map[string]table{"default": nil},
			},
		},
		{
			PackageJSON, `{"catalogs": {"old": {"next": "14"}}, "workspaces": {"packages": ["a"], "catalog": {"next": "16"}}}`,
			Manifest{Workspaces: Globs{"a"}, Catalogs: map[string]table{"default": {"next": "16"}, "old": {"next": "14"}}},
		},
		{
			PnpmWorkspace, "packages: [a]\ncatalog:\n  next: 16\ncatalogs:\n  old: {next: '14'}",
			Manifest{Workspaces: Globs{"a"}, Catalogs: map[string]table{"default": {"next": "16"}, "old": {"next": "14"}}},
		},
		{
			"deno.jsonc", "{// ours\n" + `"imports": {"hono/": "npm:hono@4"}, "tasks": {"a": "x", "b": {"command": "y"}}}`,
			Manifest{Module: true, Dependencies: table{"hono": "4"}, Scripts: table{"a": "x", "b": "y"}},
		},
	} {
		got, err := Parse(c.file, c.text)
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", c.text, err, diff)
		}
	}
}

func TestParseNamesThePlaceOfAnError(t *testing.T) {
	for _, c := range []struct {
		file, text   string
		line, column int
	}{
		{PackageJSON, "{\n\"é\": 1,}", 2, 8},
		{PackageJSON, "[]", 1, 1},
		{PackageJSON, `{"workspaces": ["` + strings.Repeat("{a,b}", 11) + `"]}`, 0, 0},
		{PnpmWorkspace, "packages:\n\t- a", 2, 1},
		{"pyproject.toml", "[project]\nname = a", 2, 8},
		{"pyproject.toml", "a = " + strings.Repeat("[", maxBrackets+1), 0, 0},
	} {
		_, err := Parse(c.file, c.text)
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line != c.line || syntax.Column != c.column {
			t.Errorf("%.40q: got %#v", c.text, err)
		}
	}
}

func TestABrokenPackageStillShowsItsDependencies(t *testing.T) {
	for _, text := range []string{"// ours\n" + `{"dependencies": {"next": "16"}}`, `{"dependencies": {"next": "16",},}`} {
		if found, err := Parse(PackageJSON, text); found.Dependencies["next"] != "16" || err == nil {
			t.Errorf("%q: got %v, %v", text, found.Dependencies, err)
		}
	}
}
