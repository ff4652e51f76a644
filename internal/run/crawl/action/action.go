// Package action tells a URL or a link that acts when it is requested (it signs out, deletes, cancels or asks to
// confirm) from one that leads to a page, such as an article about those things. action.go weighs what surrounds
// the words that words.go reads.
package action

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"botscent/internal/base/wordset"
	"botscent/probe"
)

var (
	// librarySections hold pages for reading.
	librarySections = wordset.Of(`article articles blog blogs category docs documentation faq glossary guide guides help kb learn manual news
		reference support tag tags tutorials wiki`)
	// manualSections are those in which a page can be named after a command.
	manualSections = wordset.Of("doc docs documentation faq glossary guide guides help kb learn manual reference tutorial tutorials")
	// actionParameters say what a script is to do, and forgeryParameters guard what it does.
	actionParameters  = wordset.Of("_action _method a act action cmd command do func function method mode module op operation r task")
	forgeryParameters = wordset.Of("_csrf _csrf_token _token _wpnonce authenticity_token csrf csrf_token csrfkey csrfmiddlewaretoken sesskey")
	scriptExtensions  = wordset.Of(".action .ashx .asp .aspx .cfm .cgi .do .htm .html .jsf .json .jsp .php .pl")
	signInWords       = wordset.Of("login signin logon signon sso oauth authorize auth authenticate anmelden connexion register signup forgot")
)

// The most words that we do not know in a doubtful command. A label can hold a name, as in "Sign out Ann Lee".
const unknownInPath, unknownInLabel = 1, 4

// Judge decides for one crawl.
type Judge struct {
	// SignedIn says that requests carry the user's credentials, so that what is doubtful is taken to act.
	SignedIn bool
}

// URLActs judges a URL by its path and its query.
func (j Judge) URLActs(u *url.URL) bool {
	segments := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	for at, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		if extension := path.Ext(segment); scriptExtensions.Has(strings.ToLower(extension)) {
			segment = strings.TrimSuffix(segment, extension)
		}
		words, from := wordsOf(segment), max(at-1, 0)
		found := read(words, unknownInPath)
		if found == doubtful && len(words) > 1 { // an article's number comes before its slug
			from = at
		}
		hasID := slices.ContainsFunc(segments[from:min(at+2, len(segments))], isID) && !slices.ContainsFunc(segments, isYear) || isID(u.Query().Get("id"))
		if j.acts(found, u, hasID) && (hasID || !j.readsAsManual(segments[:at])) {
			return true
		}
	}
	return QueryActs(u)
}

// QueryActs judges a URL by its query alone.
func QueryActs(u *url.URL) bool {
	for name, values := range u.Query() {
		if forgeryParameters.Has(strings.ToLower(name)) || read(wordsOf(name), 0) >= phrase {
			return true
		}
		for _, value := range values {
			// Any other parameter may hold what a visitor searched for.
			words := wordsOf(path.Base(value))
			if actionParameters.Has(strings.ToLower(name)) && read(words, unknownInPath) >= doubtful ||
				read(words, 0) == command && (probe.NamesContent(name) || signOutVerbs.Has(strings.Join(words, ""))) {
				return true
			}
		}
	}
	return false
}

// LinkActs judges a link by its attributes and by what it is called.
func (j Judge) LinkActs(link probe.Link) bool {
	return asksToConfirm(link) ||
		slices.ContainsFunc(namesInCode(link), func(name string) bool { return read(wordsOf(name), 0) >= phrase }) && !isInLibrary(link.URL) ||
		slices.ContainsFunc(link.Labels, func(label string) bool { return j.labelActs(label, link.URL) })
}

func asksToConfirm(link probe.Link) bool {
	for _, attribute := range link.Attributes {
		if name := attribute.Key; strings.Contains(name, "confirm") || strings.Contains(name, "click") && strings.Contains(strings.ToLower(attribute.Val), "confirm") {
			return true
		}
	}
	return false
}

// namesInCode returns what the site's styles, scripts and tests call a link.
func namesInCode(link probe.Link) (names []string) {
	for _, attribute := range []string{"class", "id", "data-action", "data-testid"} {
		names = append(names, strings.Fields(link.Get(attribute))...)
	}
	return names
}

// wordsAbout returns the words of everything that a link is called.
func wordsAbout(link probe.Link) []string {
	return wordsOf(strings.Join(append(namesInCode(link), link.Labels...), " "))
}

func (j Judge) labelActs(label string, target *url.URL) bool {
	label, _, _ = strings.Cut(label, "(") // it names the user
	words := wordsOf(label)
	found := read(words, unknownInLabel)
	if found == prose {
		return false
	}
	switch slug := read(wordsOf(path.Base(target.Path)), len(words)); {
	case found == doubtful && slug == doubtful, slug >= doubtful && j.readsAsManual(strings.Split(target.Path, "/")):
		return false // its slug says the same, and is judged with the URL
	case found == doubtful && slices.ContainsFunc(words, signOutVerbs.Has):
		found = phrase
	}
	return j.acts(found, target, false)
}

// IsButton reports whether a link is not to be followed, though its URL may be an ordinary page's: a script sends
// it with another method, or it is the Cancel of a form, which leads back.
func IsButton(link probe.Link) bool {
	if slices.ContainsFunc(link.Labels, func(label string) bool { return strings.EqualFold(strings.TrimSpace(label), "cancel") }) {
		return true
	}
	for _, attribute := range link.Attributes {
		switch name := strings.TrimPrefix(attribute.Key, "data-"); name {
		case "method", "turbo-method", "ajax-method":
			if !strings.EqualFold(attribute.Val, "get") {
				return true
			}
		case "hx-post", "hx-put", "hx-patch", "hx-delete":
			return true
		case "onclick":
			if strings.Contains(attribute.Val, ".submit(") {
				return true
			}
		}
	}
	return false
}

// IsShopButton reports whether a link only adds something, for a visitor who is not signed in. Shops put "Add to cart"
// on links to a product's own page, so it is no reason to give up a page that was found another way.
func (j Judge) IsShopButton(link probe.Link) bool {
	words := wordsAbout(link)
	return !j.SignedIn && slices.Contains(words, "add") && !slices.ContainsFunc(words, isStrong)
}

// NamesPlaceInPage reports whether a link's words are about the place that its fragment names, as "Leave a comment" is
// of #respond and "delete()" of #Map.delete. For a visitor who is not signed in, they then say nothing of the page.
func (j Judge) NamesPlaceInPage(link probe.Link) bool {
	if j.SignedIn || link.URL.Fragment == "" || QueryActs(link.URL) || asksToConfirm(link) {
		return false
	}
	place := wordsOf(link.URL.Fragment)
	return !slices.ContainsFunc(wordsAbout(link), func(word string) bool { return isStrong(word) && !slices.Contains(place, word) })
}

// acts settles a reading by where it leads. hasID says that a record's number stands next to the words.
func (j Judge) acts(found reading, target *url.URL, hasID bool) bool {
	switch found {
	case command:
		return true
	case phrase:
		return hasID || !isInLibrary(target)
	case doubtful:
		return hasID || j.SignedIn && !isInLibrary(target)
	default:
		return false
	}
}

// readsAsManual reports whether a verb under these folders names a page, as in /docs/Map/delete. With the
// user's credentials it does not, since docs can also be what an application keeps for them.
func (j Judge) readsAsManual(folders []string) bool {
	at := slices.IndexFunc(folders, func(folder string) bool { return manualSections.Has(strings.ToLower(folder)) })
	return at >= 0 && !j.SignedIn && !slices.Contains(folders, "admin") && !slices.Contains(folders[:at], "api")
}

func isInLibrary(u *url.URL) bool {
	folders := strings.Split(path.Dir(strings.TrimSuffix(strings.ToLower(u.Path), "/")), "/")
	return !slices.Contains(folders, "admin") && slices.ContainsFunc(folders, func(folder string) bool { return librarySections.Has(folder) || isYear(folder) })
}

// isID takes a number, a UUID or a hash.
func isID(segment string) bool {
	return strings.ContainsAny(segment, "0123456789") && strings.Trim(segment, "0123456789abcdef-") == ""
}

func isYear(segment string) bool {
	year, err := strconv.Atoi(segment)
	return err == nil && year >= 1990 && year < 2050
}

// IsSignIn reports whether a URL is where visitors sign in or get an account.
func IsSignIn(u *url.URL) bool {
	words := wordsOf(u.Path)
	for at, word := range words {
		if signInWords.Has(word) || at > 0 && signInWords.Has(words[at-1]+word) {
			return !isInLibrary(u) && !slices.ContainsFunc(words, proseMarks.Has)
		}
	}
	return false
}
