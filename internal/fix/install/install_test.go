package install

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

func TestCommandFor(t *testing.T) {
	const workspaces = `{"workspaces": ["web"]}`
	for _, c := range []struct {
		manager, dir string
		files        testkit.Files
		// want is the command or words of the refusal, and watched one of the files.
		want, watched string
	}{
		{"npm", ".", nil, "npm install botscent --prefix .", "package-lock.json"},
		{"npm", "web", testkit.Files{"package.json": workspaces, "web/package.json": ""}, "npm install botscent", "package-lock.json"},
		{"npm", ".", testkit.Files{"../package.json": workspaces}, "! workspace around the project", ""},
		{"npm", ".", testkit.Files{"../package.json": workspaces, "package-lock.json": "", "package.json": ""}, "npm install botscent", "package.json"},
		{"pnpm", ".", testkit.Files{"pnpm-workspace.yaml": "packages: [web]"}, "pnpm add botscent --workspace-root", "pnpm-lock.yaml"},
		{"pnpm", "web", testkit.Files{"pnpm-workspace.yaml": "packages: [web]"}, "pnpm add botscent", "web/package.json"},
		{"yarn", ".", testkit.Files{"package.json": workspaces}, "yarn add botscent --ignore-workspace-root-check", "yarn.lock"},
		{"yarn", ".", testkit.Files{"package.json": workspaces, "yarn.lock": "__metadata:"}, "yarn add botscent", ".pnp.cjs"},
		{"bun", ".", nil, "bun add botscent", "bun.lockb"},
		{"deno", ".", nil, "deno add npm:botscent", "deno.jsonc"},
		{"uv", ".", nil, "uv add botscent", "uv.lock"},
		{"uv", ".", testkit.Files{"../pyproject.toml": "[tool.uv.workspace]"}, "! workspace around the project", ""},
		{"poetry", ".", nil, "poetry add botscent", "pyproject.toml"},
		{"pip", "api", testkit.Files{".venv/bin/python": "", "api/requirements.txt": ""}, "../.venv/bin/python -m pip install botscent", "api/requirements.txt"},
		{"pip", ".", testkit.Files{".venv/bin/python": "", ".venv/pyvenv.cfg": "home = a\nuv = 1", "requirements.txt": ""}, "uv pip install botscent --python .venv/bin/python", "requirements.txt"},
		{"pip", "api", testkit.Files{".venv/bin/python": "", "requirements.txt": "", "api/pyproject.toml": ""}, "../.venv/bin/python -m pip install botscent", "api/pyproject.toml"},
		{"pip", ".", testkit.Files{"requirements.txt": ""}, "! only in the project's .venv", ""},
		{"pip", ".", testkit.Files{".venv/bin/python": ""}, "! no requirements.txt", ""},
		{"pip", ".", testkit.Files{".venv/bin/python": "", "requirements.txt": "flask==3 --hash=sha256:0"}, "! compiled", ""},
	} {
		project := filepath.Join(t.TempDir(), "project")
		testkit.Write(t, project, c.files)
		got, err := CommandFor(project, c.dir, c.manager)
		reason, refused := strings.CutPrefix(c.want, "! ")
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), reason) || !refused && (got.String() != c.want || !slices.Contains(got.Files, c.watched)) {
			t.Errorf("%s with %v: got `%s` for %v, and %v", c.manager, c.files, got, got.Files, err)
		}
	}
}

func TestWithRequirement(t *testing.T) {
	for before, want := range map[string]string{"": "botscent\n", "a\r\n": "a\r\nbotscent\r\n", "a # why": "a # why\nbotscent", "\xff\xfea\x00": ""} {
		if got, _ := WithRequirement(requirements, []byte(before)); string(got) != want {
			t.Errorf("%q: got %q", before, got)
		}
	}
}

func TestWithRequirementInPyproject(t *testing.T) {
	for before, want := range map[string]string{
		"[project]\ndependencies = ['a']":                            "[project]\ndependencies = ['botscent', 'a']",
		"\uFEFF[project]\r\ndependencies = [ # why\r\n\t\"a\",\r\n]": "\uFEFF[project]\r\ndependencies = [ # why\r\n\t\"botscent\",\r\n\t\"a\",\r\n]",
		"[tool.a]\ndependencies = ['a']\n[project]\nname = 'a'":      "",
	} {
		if got, _ := WithRequirement("api/pyproject.toml", []byte(before)); string(got) != want {
			t.Errorf("%q: got %q", before, got)
		}
	}
}
