package catalog

import (
	"cmp"
	"path"

	"botscent/internal/tech"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

const autoEntry = "botscent/auto"

// generalPageAdvice is for a site whose files are not known. Frameworks come before the libraries under them.
var generalPageAdvice = []struct {
	technology tech.Name
	step       Manual
}{
	{tech.NextJS, "add `import 'botscent/auto'` to instrumentation-client.ts or, before Next.js 15.3, render <Botscent /> from botscent/react in the root layout"},
	{tech.Nuxt, "add 'botscent/nuxt' to modules in the Nuxt config"},
	{tech.SvelteKit, "add `import 'botscent/auto'` to src/hooks.client.ts"},
	{tech.Astro, astroInGeneral},
	{tech.Vite, "add `import 'botscent/auto'` to the module that index.html loads"},
	{tech.React, "render <Botscent /> from botscent/react, once, in the root component"},
	{tech.Remix, "add `import 'botscent/auto'` to app/entry.client.tsx"},
	{tech.Vue, "call app.use(Botscent) from botscent/vue"},
}

const astroInGeneral Manual = "add botscent(), the default export of botscent/astro, to integrations in the Astro config"

func pageSteps(in projectscan.Package) []Step {
	switch {
	case in.Dir == "":
	case in.Uses(tech.NextJS):
		return nextPageSteps(in)
	case in.Uses(tech.Nuxt) && in.Config != "":
		return []Step{AddModule{File(in.Config)}}
	case in.Uses(tech.Nuxt):
		return []Step{Create{newFile(in, "nuxt.config"), []string{"export default defineNuxtConfig({", "  modules: ['botscent/nuxt'],", "});"}}}
	case in.Uses(tech.SvelteKit) && in.HookStem == "":
		return []Step{Manual("add `import 'botscent/auto'` to the client hook that svelte.config names")}
	case in.Uses(tech.SvelteKit):
		return []Step{importAuto(in.Hook, File(in.HookStem+extensionOf(in)))}
	case in.Uses(tech.Astro):
		return []Step{astroStep(in)}
	case in.Entry != "":
		return []Step{AddImport{File(in.Entry), autoEntry}}
	case in.Static != "":
		return []Step{AddScriptTag{File(in.HTML), in.StaticPath + "/botscent.js"}, CopyScript{File(path.Join(in.Static, "botscent.js"))}}
	}
	for _, row := range generalPageAdvice {
		if in.Uses(row.technology) {
			return []Step{row.step}
		}
	}
	return []Step{Manual(`add <script defer src="/botscent.js"></script> to the pages, with the file copied from node_modules/botscent/dist`)}
}

func extensionOf(in projectscan.Package) string {
	if in.TypeScript {
		return ".ts"
	}
	return ".js"
}

func newFile(in projectscan.Package, stem string) File {
	return File(path.Join(in.Dir, stem+extensionOf(in)))
}

func importAuto(existing string, otherwise File) Step {
	if existing != "" {
		return AddImport{File(existing), autoEntry}
	}
	return Create{otherwise, []string{"import 'botscent/auto';"}}
}

func astroStep(in projectscan.Package) Step {
	if in.Config != "" {
		return AddIntegration{File(in.Config)}
	}
	return Create{File(path.Join(in.Dir, "astro.config.mjs")), []string{
		"import { defineConfig } from 'astro/config';", "import botscent from 'botscent/astro';", "",
		"export default defineConfig({", "  integrations: [botscent()],", "});",
	}}
}

// nextPageSteps uses the component unless the version provably has the hook, since the component works in all.
func nextPageSteps(in projectscan.Package) (steps []Step) {
	if in.HasNextHook() {
		return []Step{importAuto(in.Hook, File(path.Join(in.Next.Home, proxy.NextHook+extensionOf(in))))}
	}
	for _, layout := range in.Layouts {
		steps = append(steps, Render{File: File(layout)})
	}
	switch app := cmp.Or(in.Next.Named("pages/_app", extensionOf(in)+"x"), in.Next.Named("pages/_app", ".js")); {
	case in.PagesApp != "":
		steps = append(steps, Render{File(in.PagesApp), true})
	case in.HasPages && app != "":
		steps = append(steps, Create{File(app), pagesApp(path.Ext(app) == ".tsx")})
	case steps == nil:
		steps = append(steps, Manual("render <Botscent /> from botscent/react, once, in the root layout or pages/_app"))
	}
	return steps
}

func pagesApp(typed bool) []string {
	imports, annotation := []string{"import { Botscent } from 'botscent/react';"}, ""
	if typed {
		imports, annotation = append(imports, "import type { AppProps } from 'next/app';"), ": AppProps"
	}
	return append(imports, "", "export default function App({ Component, pageProps }"+annotation+") {",
		"  return (", "    <>", "      <Botscent />", "      <Component {...pageProps} />", "    </>", "  );", "}")
}
