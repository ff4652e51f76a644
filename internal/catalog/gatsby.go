package catalog

import "botscent/projectscan"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "Gatsby", NPM: []string{"gatsby"}, BuiltOn: []string{react}, Serves: true},
	Layer:     FullStack,
	Page:      "add `import 'botscent/auto'` to gatsby-browser.js",
})
