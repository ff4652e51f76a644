package catalog

import (
	"strings"
	"testing"
)

func TestAllowsRequire(t *testing.T) {
	for want, pins := range map[bool][]string{
		true:  {"20", "v20.19.0", "22.12", "24.x", ">=18", ">= 14.0.0", "^22.1.0", "18 || 22", "18 - 20", "<=20", "lts/*", "lts/iron", "node", "*"},
		false: {"18", "v18.20.4", "20.18.3", "21", "22.11.0", "^18.0.0", "~20.10", "18.x || 16.x", ">=16 <20", ">= 14 < 20.19", "14 - 18", "lts/Hydrogen"},
	} {
		for _, pin := range pins {
			if allowsRequire(pin) != want {
				t.Errorf("%s: want %t", pin, want)
			}
		}
	}
}

func TestNoRequireThatThePinCannotLoad(t *testing.T) {
	const required, imported = "const app = require('express')()", "import express from 'express'\nconst app = express()"
	old := depending("express").with(files{".nvmrc": "# ours\r\n18\r\n"})
	installs{
		"require":              {old.with(files{"app.js": required}), "!app.js", "22.12"},
		"import":               {old.with(files{"app.js": imported}), "app.js", ""},
		"compiled to CommonJS": {old.with(files{"app.ts": imported, "tsconfig.json": `{"compilerOptions": {"module": "CommonJS"}}`}), "!app.ts", ".nvmrc pins Node.js to 18"},
		"engines":              {files{"package.json": `{"engines": {"node": "16.x"}, "dependencies": {"express": "4"}}`, "app.js": required}, "!app.js", "16.x"},
		"a pin that can":       {old.with(files{"app.js": required, ".nvmrc": "22"}), "app.js", ""},
	}.run(t)
}

func TestImportUnderOldModuleResolution(t *testing.T) {
	project := depending("express").with(files{"src/app.ts": "import express from 'express'\nconst app = express()"})
	for _, c := range []struct {
		options, installed string
		ignored            bool
	}{
		{`"module": "CommonJS"`, `{}`, true},
		{`"module": "esnext", "moduleResolution": "node"`, `{}`, true},
		{`"module": "commonjs"`, `{"typesVersions": {}}`, false},
		{`"module": "nodenext"`, `{}`, false},
		{`"module": "commonjs", "moduleResolution": "bundler"`, `{}`, false},
	} {
		site := surveyed(t, project.with(files{"tsconfig.json": `{"compilerOptions": {` + c.options + `}}`, "node_modules/botscent/package.json": c.installed}))
		if advice := site.ServerHalf().Advice("").String(); strings.Contains(advice, "@ts-ignore") != c.ignored {
			t.Errorf("%s with %s: %s", c.options, c.installed, advice)
		}
	}
}
