package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"botscent/internal/base/lazy"
	"botscent/internal/base/pycode"
	pyedit "botscent/internal/fix/python"
	"botscent/projectscan"
	"botscent/projectscan/python"
)

// This file has Django's server half. django_settings.go finds the settings, and django_pages.go has the page half.

const (
	django           = "Django"
	djangoEntry      = "botscent.django"
	djangoMiddleware = djangoEntry + ".BotscentMiddleware"
	middlewareList   = "MIDDLEWARE"
	transportSetting = "BOTSCENT_TRANSPORT"

	djangoServer Manual = `add "` + djangoMiddleware + `" to MIDDLEWARE, as its first item`
)

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: django, Python: []string{"django", "djangorestframework", "django-cms", "wagtail"}, Serves: true, Survey: surveyDjango,
	},
	Layer: Server, Page: djangoPage, Server: djangoServer,
	Entries: []Entry{{Name: djangoEntry, Exports: []string{"BotscentMiddleware"}, TurnOn: "set " + transportSetting + " = True in the settings",
		Use: `add "` + djangoMiddleware + `" to the MIDDLEWARE of the settings that the site runs with, as its first item`}},
})

func surveyDjango(f *projectscan.Folder) (layout projectscan.Layout) {
	site := findDjangoSite(f)
	if site.manage != "" {
		layout.Dev, layout.DevDefaultPort = []string{"python", site.inPackage(site.manage), "runserver"}, 8000
	}
	layout.Misuses = site.judgeTransport()
	switch {
	case site.settings == nil && site.unknownIn != "":
		layout.Server = unreadable(site.unknownIn, settingsVariable, djangoServer)
	case site.settings != nil:
		layout.Server = site.middlewareSteps()
		site.noteUnlistedMiddleware()
		site.pageHalf(&layout)
	}
	return layout
}

// middlewareSteps edits each list that a settings module starts from, once. Ours goes first, so that no other answers in its place.
func (site djangoSite) middlewareSteps() (steps []Step) {
	var listed []python.Literal
	for _, settings := range site.settings {
		changes := settings.Changes(middlewareList)
		definitions := slices.DeleteFunc(slices.Clone(changes), func(c *python.Change) bool { return c.Effect != python.Replaces })
		if site.program.GaveUp || len(definitions) == 0 {
			return unreadable(settings.File, middlewareList, djangoServer)
		}
		for _, definition := range definitions {
			list, isList := python.Follow(definition.Value).(*python.Collection)
			if !isList {
				return unreadable(definition.File, middlewareList, djangoServer)
			}
			if slices.Contains(listed, list.Start) { // it inherits the item
				continue
			}
			inFile := slices.DeleteFunc(slices.Clone(changes), func(c *python.Change) bool { return c.Module != definition.Module })
			step := prependMiddleware(inFile[len(inFile)-1], list)
			// Brackets take the item if they are the only start of the list, and the file puts nothing before them.
			isOwn := list.Start.Module == definition.Module && isOnlyMiddleware(list.Start)
			if isOwn && !slices.ContainsFunc(inFile[1:], func(c *python.Change) bool { return c.Effect != python.Appends }) {
				step, listed = listMiddleware(list.Start, site.firstFreePosition(definition)), append(listed, list.Start)
			}
			if !slices.ContainsFunc(steps, func(other Step) bool { return other.Advice().Text == step.Advice().Text }) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// isOnlyMiddleware is false for the brackets of a constant that another setting is made from too, and for those that a function returns to any caller.
func isOnlyMiddleware(list python.Literal) bool {
	name := list.Statement.Keyword()
	return name == middlewareList || name != "return" && !slices.ContainsFunc(slices.Collect(pycode.Walk(list.Statements())), func(other *pycode.Statement) bool {
		return other.Keyword() != name && other.Keyword() != middlewareList && pycode.Mentions(other.Tokens, name)
	})
}

// firstFreePosition is 0 unless other settings count on the list's positions, as in MIDDLEWARE.insert(1, …). Those must keep their meaning.
func (site djangoSite) firstFreePosition(definition *python.Change) (position int) {
	for _, settings := range site.possible {
		changes := settings.Changes(middlewareList)
		for _, change := range changes {
			if change.Effect != python.Alters || !slices.Contains(changes, definition) {
				continue
			}
			for _, match := range listPosition().FindAllStringSubmatch(change.Statement.Code(), -1) {
				gap, _ := strconv.Atoi(match[1] + match[2] + match[3])
				if item, err := strconv.Atoi(match[4] + match[5]); err == nil {
					gap = item + 1
				}
				position = max(position, gap)
			}
		}
	}
	return position
}

// listPosition matches a place between items, in an insert or a slice, and then an item itself.
var listPosition = lazy.Regexp(`insert \( (\d+)|\[ (\d+) :|: (\d+) \]|\[ (\d+) \]|pop \( (\d+)`)

func listMiddleware(list python.Literal, position int) Step {
	as := "first item"
	if position > 0 {
		as = fmt.Sprintf("item number %d", position+1)
	}
	return editPython(list.Place, pyedit.AddToList(list.Token, position, djangoMiddleware),
		"add %q to the %s on line %d of %s, as its %s", djangoMiddleware, list.Statement.Keyword(), list.Statement.Line(), list.File, as)
}

// prependMiddleware is for a list that its file builds in steps: it follows the last of them.
func prependMiddleware(last *python.Change, list *python.Collection) Step {
	code := fmt.Sprintf("MIDDLEWARE = [%q, *MIDDLEWARE]", djangoMiddleware)
	if list.Tuple {
		code = fmt.Sprintf("MIDDLEWARE = (%q, *MIDDLEWARE)", djangoMiddleware)
	}
	return editPython(python.Place{Module: last.Module, Statement: last.Outer}, pyedit.AddStatement(code, pycode.Import{}),
		"add `%s` to %s, after the statement that starts on its line %d", code, last.File, last.Outer.Line())
}

// noteUnlistedMiddleware marks the class's name as unused where it provably is in no MIDDLEWARE, as in INSTALLED_APPS or in old settings.
func (site djangoSite) noteUnlistedMiddleware() {
	mayList := func(settings *python.Scope) bool {
		list, known := settings.Get(middlewareList).(*python.Collection)
		return !known || list.Open || slices.ContainsFunc(python.Items(list), func(item python.Value) bool {
			text, isText := item.(python.Text)
			return !isText || strings.HasPrefix(string(text), djangoEntry)
		})
	}
	for _, use := range site.Imports {
		if use.Entry != djangoEntry || site.program.GaveUp || slices.ContainsFunc(site.possible, mayList) {
			continue
		}
		// The scan may not have followed a block.
		if statement := site.statementAt(use).Statement; statement != nil && statement.Imports() == nil && statement.Indent == "" {
			use.Unused = true
			site.Amend(use)
		}
	}
}

// judgeTransport reads the setting in every module that may be the site's, since its name alone does not show the scan a use of the library.
func (site djangoSite) judgeTransport() (found []projectscan.Misuse) {
	at := slices.IndexFunc(site.Imports, func(use projectscan.Import) bool { return use.Entry == djangoEntry })
	if at < 0 {
		return nil
	}
	use := site.Imports[at]
	var judged []*python.Change
	for _, settings := range append(slices.Clip(site.possible), site.program.Run(use.File)) {
		if settings == nil {
			continue
		}
		for _, change := range settings.Changes(transportSetting) {
			if assignment, assigns := change.Statement.Assignment(); assigns && !slices.Contains(judged, change) {
				judged = append(judged, change)
				found = append(found, transportInPython(change.Place, assignment.Value, python.Follow(change.Value))...)
			}
		}
	}
	if slices.ContainsFunc(judged, func(c *python.Change) bool { return c.File != use.File && c.Value != python.Constant("False") }) {
		use.Transport = projectscan.TransportComputed // by which settings run
		site.Amend(use)
	}
	return found
}
