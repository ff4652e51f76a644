package sitelist

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"botscent/internal/base/redact"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/probe"
	"botscent/report"
)

// setOption gives a site the option that a key names. A key replaces its default, and one without a
// value clears it; only headers add to theirs.
func (l *yamlList) setOption(site *options.Site, f field) {
	at := slices.IndexFunc(l.keys, func(o options.Option) bool { return o.Key == f.key })
	if at < 0 {
		var names []string
		for _, key := range l.keys {
			names = append(names, key.Key)
		}
		l.note(unknownWord(f.line, "key", f.key, names))
		return
	}
	option := l.keys[at]
	if option.Clear != nil {
		option.Clear(site)
	}
	switch option.Shape {
	case options.Switch:
		l.note(option.Set(site, strconv.FormatBool(l.flag(f) != option.Negated)))
	case options.Variables:
		site.HeaderEnv = l.headerEnv(f, site.HeaderEnv)
	case options.Texts, options.Words, options.Acceptances:
		for item := range l.sequence(f, f.key+": [first, second]") {
			if option.Shape == options.Acceptances && item.value.Kind == yaml.MappingNode {
				site.AddAcceptance(l.acceptance(option, item))
			} else {
				l.setValue(site, option, item)
			}
		}
	case options.Text, options.Address, options.Folder:
		l.setValue(site, option, f)
	}
}

func (l *yamlList) setValue(site *options.Site, option options.Option, f field) {
	typed := l.text(f)
	switch {
	case typed == "" && option.Choices == nil:
		return
	case option.Shape == options.Folder && !filepath.IsAbs(typed):
		typed = filepath.Join(l.folder, typed)
	case option.Shape == options.Address:
		_, err := parseURL(f.line, typed)
		l.note(err)
	}
	if err := option.Apply(site, typed); err != nil {
		l.fail(f.line, "%s: %s", option.Key, redact.Clean(err.Error(), maxShownPath))
	}
}

func (l *yamlList) acceptance(option options.Option, item field) (acceptance checks.Acceptance) {
	for f := range l.fields(item.value) {
		switch typed := l.text(f); f.key {
		case "code":
			l.setValue(&options.Site{}, option, f) // for its mistake alone
			acceptance.Code = report.Code(typed)
		case "reason":
			acceptance.Reason = typed
		case "until":
			day, err := time.Parse(time.DateOnly, typed) // one spelling only, since 01/02/2030 is two different days
			if acceptance.Until = day; err != nil {
				l.fail(f.line, "until is not a day of the calendar; write it as year-month-day, such as 2030-01-31")
			}
		default:
			l.note(unknownWord(f.line, "key", f.key, []string{"code", "reason", "until"}))
		}
	}
	if acceptance.Code == "" {
		l.fail(item.line, "the acceptance has no code; write it as in {code: no-entry, reason: page half only, until: 2030-01-31}")
	}
	return acceptance
}

// headerEnv adds to the inherited headers. One that is inherited keeps its place and takes the new variable.
func (l *yamlList) headerEnv(f field, headers []options.HeaderVariable) []options.HeaderVariable {
	lineOfHeader := map[string]int{}
	for pair := range l.mapping(f, "header_env: {x-vercel-protection-bypass: SHOP_BYPASS}") {
		header, lower := l.headerVariable(pair), strings.ToLower(pair.key)
		if first, taken := lineOfHeader[lower]; taken {
			l.fail(pair.line, "duplicate header, first set on line %d; header names ignore case, so remove one", first)
		}
		lineOfHeader[lower] = pair.line
		switch i := slices.IndexFunc(headers, func(h options.HeaderVariable) bool { return strings.EqualFold(h.Header, lower) }); {
		case i >= 0:
			headers[i] = header
		case len(headers) == maxHeaders:
			l.fail(pair.line, "a site has more than %d headers; remove some", maxHeaders)
		default:
			headers = append(headers, header)
		}
	}
	return headers
}

// headerVariable's mistakes repeat nothing, since this is where a secret gets pasted by mistake.
func (l *yamlList) headerVariable(pair field) options.HeaderVariable {
	if err := probe.CheckHeaderName(pair.key); err != nil {
		l.fail(pair.line, "header_env: %v", err)
	}
	variable := l.text(field{key: "a variable's name", line: pair.line, value: pair.value})
	switch {
	case strings.HasPrefix(variable, "$"):
		l.fail(pair.line, "header_env takes a variable's bare name; write it without $ or braces, as in SHOP_BYPASS")
	case !options.IsVariableName(variable) || redact.LooksLikeToken(variable):
		l.fail(pair.line, "header_env takes the name of a variable, not the header's value; put the value in a variable such as SHOP_BYPASS and name it here")
	}
	return options.HeaderVariable{Header: pair.key, Variable: variable}
}
