package catalog

import "botscent/projectscan"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "Angular", NPM: []string{"@angular/core"}, Serves: true, Generated: []string{".angular"}},
	Layer:     FullStack,
	Page:      "add `import 'botscent/auto'` to src/main.ts",
})
