package catalog

import (
	"strings"
	"testing"
)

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
