package options

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"botscent/internal/base/limit"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// Shape is what an option's value looks like, which decides how a flag and a list write it.
type Shape int

// The shapes.
const (
	// Switch is on or off. Its Set gets "true" or "false".
	Switch Shape = iota
	Text
	Address
	// Folder is a path, which a list counts from its own folder.
	Folder
	// Texts is a flag that can be repeated, and a sequence in a list.
	Texts
	// Words is Texts from Choices, which a flag also takes with commas between them.
	Words
	// Variables is Name=VARIABLE in a flag, and a mapping in a list.
	Variables
	// Acceptances is Words, and in a list also mappings with a reason and a date.
	Acceptances
)

// Commands is a set of the commands that take an option as a flag.
type Commands uint8

// The commands.
const (
	Check Commands = 1 << iota
	Crawl
	Sweep
	Demo
)

// Option is one thing that can be said about a site.
type Option struct {
	// Flag and Key are its names on the command line and in a list. One of them can be empty.
	Flag, Key string
	In        Commands
	Shape     Shape
	// Usage has the value's name between backquotes.
	Usage string
	// Negated says that the key means the opposite of the flag.
	Negated bool
	// Noun and Choices describe the values of Words.
	Noun    string
	Choices func() []string
	// Set takes one value. Its error names the next step, and repeats nothing that could be a secret.
	Set func(site *Site, value string) error
	// Clear takes back a list's default. A Switch has none.
	Clear func(site *Site)
}

// All returns the options in the order of the help.
func All() []Option { return slices.Concat(reaching(), gating(), crawling()) }

func reaching() []Option {
	return []Option{
		single(Option{
			Flag: "origin", Key: "origin", In: Check | Crawl, Shape: Address,
			Usage: "also request this `url` directly, to find a hop that removes Server-Timing",
		}, func(s *Site) **url.URL { return &s.Origin }, probe.ParseURL),
		{
			Flag: "deep", Key: "deep", In: Check | Sweep | Demo, Shape: Switch,
			Usage: "the default: test the cache at an unused URL first; overrides no_deep in a site list", Set: depth(DeepAlways),
		},
		{
			Flag: "no-deep", Key: "no_deep", In: Check | Sweep | Demo, Shape: Switch,
			Usage: "make only the two requests and Chrome's visit, which can miss a leak or cause one", Set: depth(DeepNever),
		},
		text(Option{
			Flag: "project", Key: "project", In: Check | Crawl, Shape: Folder,
			Usage: "scan the project in this `folder` (default: the current one, if it is a project)",
		}, func(s *Site) *string { return &s.Project }),
		text(Option{
			Flag: "base", Key: "base", In: Check | Crawl, Shape: Text,
			Usage: "compare the proxy with this git `revision` (default: HEAD, and the commit of the install)",
		}, func(s *Site) *string { return &s.Base }),
		{
			// A list is checked in, so it takes secrets from variables only.
			Flag: "header", In: Check | Crawl, Shape: Texts,
			Usage: "send this `'Name: value'` to the site, and nowhere else; repeatable", Set: addHeader,
		},
		{
			Flag: "header-env", Key: "header_env", In: Check | Crawl, Shape: Variables,
			Usage: "like --header, with the value from a variable: `Name=VARIABLE`", Set: addHeaderVariable,
		},
		toggle(Option{
			Flag: "no-browser", Key: "browser", Negated: true, In: Check | Crawl | Sweep | Demo,
			Usage: "skip the checks that need a browser",
		}, func(s *Site) *bool { return &s.NoBrowser }),
	}
}

func gating() []Option {
	return []Option{
		single(Option{
			Flag: "wait", Key: "wait", In: Check | Crawl, Shape: Text,
			Usage: "wait for up to this `time` until the page is reached (with --dev or --start, default 2m)",
		}, func(s *Site) *time.Duration { return &s.Wait }, func(typed string) (time.Duration, error) { return ParseDuration(typed, 0) }),
		text(Option{
			Flag: "expect", Key: "expect", In: Check | Crawl, Shape: Text,
			Usage: "count the page as reached only if a header or the HTML contains this `text`",
		}, func(s *Site) *string { return &s.Expect }),
		single(Option{
			Flag: "ends-at", Key: "ends_at", In: Check | Crawl, Shape: Text,
			Usage: "fail unless the redirects end at this `path`",
		}, func(s *Site) *string { return &s.EndsAt }, parsePath),
		list(Option{
			Flag: "guarded", Key: "guarded", In: Check | Crawl, Shape: Texts,
			Usage: "fail if a signed-out person gets the page at this `path`; repeatable",
		}, func(s *Site) *[]string { return &s.Guarded }, parsePath),
		checkIDs(Option{
			Flag: "require", Key: "require", In: Check | Crawl | Sweep,
			Usage: "fail these checks when they are unknown or skipped: `id,...`",
		}, func(s *Site) *[]report.ID { return &s.Require }),
		checkIDs(Option{
			// A sweep needs a verdict for every site.
			Flag: "only", In: Check,
			Usage: "run only these checks, and give no verdict: `id,...`",
		}, func(s *Site) *[]report.ID { return &s.Only }),
		{
			Flag: "accept", Key: "accept", In: Check | Crawl | Sweep | Demo, Shape: Acceptances,
			Usage: "show these problems, but let them fail nothing: `code,...`",
			Noun:  "problem code", Choices: func() []string { return asStrings(checks.Codes()) },
			Set: func(s *Site, code string) error {
				s.AddAcceptance(checks.Acceptance{Code: report.Code(code)})
				return nil
			},
			Clear: func(s *Site) { s.Accept = nil },
		},
	}
}

func crawling() []Option {
	return []Option{
		toggle(Option{Key: "crawl"}, func(s *Site) *bool { return &s.Crawl }),
		single(Option{
			Flag: "max-pages", Key: "max_pages", In: Crawl, Shape: Text,
			Usage: fmt.Sprintf("check at most this `number` of pages (default %d)", DefaultPages),
		}, func(s *Site) *int { return &s.Reach.MaxPages }, func(typed string) (int, error) { return ParseCount(typed, MaxPages) }),
		list(Option{
			Flag: "include", Key: "include", In: Crawl, Shape: Texts, Usage: "check only the paths that match this `glob`; repeatable",
		}, func(s *Site) *[]string { return &s.Reach.Include }, parseGlob),
		list(Option{
			Flag: "exclude", Key: "exclude", In: Crawl, Shape: Texts, Usage: "leave out the paths that match this `glob`; repeatable",
		}, func(s *Site) *[]string { return &s.Reach.Exclude }, parseGlob),
		single(Option{
			Flag: "sitemap", Key: "sitemap", In: Crawl, Shape: Address, Usage: "read the sitemap at this `url` instead of looking for one",
		}, func(s *Site) **url.URL { return &s.Reach.Sitemap }, probe.ParseURL),
		toggle(Option{
			Flag: "ignore-robots", Key: "ignore_robots", In: Crawl, Usage: "also check what robots.txt disallows, as on a preview",
		}, func(s *Site) *bool { return &s.Reach.IgnoreRobots }),
		toggle(Option{
			Flag: "every-page", Key: "every_page", In: Crawl, Usage: "open every page in Chrome, not one of each kind",
		}, func(s *Site) *bool { return &s.Reach.EveryPage }),
	}
}

// AddAcceptance replaces an earlier acceptance of the same code.
func (s *Site) AddAcceptance(acceptance checks.Acceptance) {
	s.Accept = append(slices.DeleteFunc(s.Accept, func(a checks.Acceptance) bool { return a.Code == acceptance.Code }), acceptance)
}

func toggle(option Option, field func(*Site) *bool) Option {
	option.Shape = Switch
	option.Set = func(s *Site, typed string) (err error) { *field(s), err = strconv.ParseBool(typed); return err }
	return option
}

func depth(chosen Depth) func(*Site, string) error {
	return func(s *Site, typed string) error {
		on, err := strconv.ParseBool(typed)
		switch {
		case on:
			s.Depth = chosen
		case s.Depth == chosen:
			s.Depth = DeepIfNeeded
		}
		return err
	}
}

// single makes an option of which the last value counts.
func single[Value any](option Option, field func(*Site) *Value, parse func(string) (Value, error)) Option {
	option.Set = func(s *Site, typed string) (err error) { *field(s), err = parse(typed); return err }
	option.Clear = func(s *Site) { *field(s) = *new(Value) }
	return option
}

func text(option Option, field func(*Site) *string) Option {
	return single(option, field, func(typed string) (string, error) { return typed, nil })
}

func list[Item comparable](option Option, field func(*Site) *[]Item, parse func(string) (Item, error)) Option {
	option.Set = func(s *Site, typed string) error {
		item, err := parse(typed)
		if items := field(s); err == nil && !slices.Contains(*items, item) {
			*items = append(*items, item)
		}
		return err
	}
	option.Clear = func(s *Site) { *field(s) = nil }
	return option
}

func checkIDs(option Option, field func(*Site) *[]report.ID) Option {
	option.Shape, option.Noun, option.Choices = Words, "check", func() []string { return asStrings(report.IDs()) }
	return list(option, field, func(id string) (report.ID, error) { return report.ID(id), nil })
}

func parseGlob(typed string) (string, error) {
	if !doublestar.ValidatePattern(typed) {
		return "", errors.New("the pattern has an unclosed [ or {: write one such as /docs/**")
	}
	if limit.GlobMultiplies(typed) {
		return "", errors.New("its braces stand for more than 1,024 patterns: give the flag several times instead")
	}
	if strings.Contains(typed, "://") {
		return "", errors.New("the pattern is matched against paths: leave out the scheme and host, as in /docs/**")
	}
	return typed, nil
}

func asStrings[Word ~string](words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return texts
}
