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
func (l *yamlList) setOption(site *options.Site, f field) (err error) {
	at := slices.IndexFunc(l.options, func(o options.Option) bool { return o.Key != "" && o.Key == f.key })
	if at < 0 {
		return unknownWord(f.line, "key", f.key, keyNames())
	}
	option := l.options[at]
	if option.Clear != nil {
		option.Clear(site)
	}
	switch option.Shape {
	case options.Switch:
		var on bool
		if on, err = f.flag(); err == nil {
			err = option.Set(site, strconv.FormatBool(on != option.Negated))
		}
	case options.Variables:
		site.HeaderEnv, err = l.headerEnv(f, site.HeaderEnv)
	case options.Texts, options.Words, options.Acceptances:
		err = l.setItems(site, option, f)
	case options.Text, options.Address, options.Folder:
		err = l.setValue(site, option, f)
	}
	return err
}

func (l *yamlList) setValue(site *options.Site, option options.Option, f field) error {
	typed, err := f.text()
	if err != nil || (typed == "" && option.Choices == nil) {
		return err
	}
	if option.Shape == options.Folder && !filepath.IsAbs(typed) {
		typed = filepath.Join(l.folder, typed)
	}
	if option.Shape == options.Address {
		if _, err := parseURL(f.line, typed); err != nil {
			return err
		}
	}
	if err := option.Apply(site, typed); err != nil {
		return mistakef(f.line, "%s: %s", option.Key, redact.Clean(err.Error(), maxShownPath))
	}
	return nil
}

func (l *yamlList) setItems(site *options.Site, option options.Option, f field) error {
	items, err := l.sequence(f, f.key+": [first, second]")
	if err != nil {
		return err
	}
	for _, item := range items {
		set := l.setValue
		if option.Shape == options.Acceptances && item.value.Kind == yaml.MappingNode {
			set = l.setAcceptance
		}
		if err := set(site, option, item); err != nil {
			return err
		}
	}
	return nil
}

func (l *yamlList) setAcceptance(site *options.Site, option options.Option, item field) error {
	fields, err := l.fields(item.value, 0)
	if err != nil {
		return err
	}
	var acceptance checks.Acceptance
	for _, f := range fields {
		typed, err := f.text()
		switch {
		case err != nil:
		case f.key == "code":
			acceptance.Code, err = report.Code(typed), l.setValue(site, option, f)
		case f.key == "reason":
			acceptance.Reason = typed
		case f.key == "until":
			acceptance.Until, err = parseDay(f.line, typed)
		default:
			err = unknownWord(f.line, "key", f.key, []string{"code", "reason", "until"})
		}
		if err != nil {
			return err
		}
	}
	if acceptance.Code == "" {
		return mistakef(item.line, "the acceptance has no code; write it as in {code: no-entry, reason: page half only, until: 2030-01-31}")
	}
	site.AddAcceptance(acceptance)
	return nil
}

// parseDay takes one spelling only, since 01/02/2030 is two different days.
func parseDay(line int, typed string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, typed)
	if err != nil {
		return day, mistakef(line, "until is not a day of the calendar; write it as year-month-day, such as 2030-01-31")
	}
	return day, nil
}

// headerEnv adds to the inherited headers. One that is inherited keeps its place and takes the new variable.
func (l *yamlList) headerEnv(f field, headers []options.HeaderVariable) ([]options.HeaderVariable, error) {
	pairs, err := l.mapping(f, "header_env: {x-vercel-protection-bypass: SHOP_BYPASS}")
	if err != nil {
		return nil, err
	}
	lineOfHeader := map[string]int{}
	for _, pair := range pairs {
		header, err := headerVariable(pair)
		if err != nil {
			return nil, err
		}
		lower := strings.ToLower(header.Header)
		if first, taken := lineOfHeader[lower]; taken {
			return nil, mistakef(pair.line, "duplicate header, first set on line %d; header names ignore case, so remove one", first)
		}
		lineOfHeader[lower] = pair.line
		switch i := slices.IndexFunc(headers, func(h options.HeaderVariable) bool { return strings.EqualFold(h.Header, lower) }); {
		case i >= 0:
			headers[i] = header
		case len(headers) == maxHeaders:
			return nil, mistakef(pair.line, "a site has more than %d headers; remove some", maxHeaders)
		default:
			headers = append(headers, header)
		}
	}
	return headers, nil
}

// headerVariable's errors repeat nothing, since this is where a secret gets pasted by mistake.
func headerVariable(pair field) (options.HeaderVariable, error) {
	if err := probe.CheckHeaderName(pair.key); err != nil {
		return options.HeaderVariable{}, mistakef(pair.line, "header_env: %v", err)
	}
	variable, err := field{key: "a variable's name", line: pair.line, value: pair.value}.text()
	switch {
	case err != nil:
	case strings.HasPrefix(variable, "$"):
		err = mistakef(pair.line, "header_env takes a variable's bare name; write it without $ or braces, as in SHOP_BYPASS")
	case !options.IsVariableName(variable) || redact.LooksLikeToken(variable):
		err = mistakef(pair.line, "header_env takes the name of a variable, not the header's value; put the value in a variable such as SHOP_BYPASS and name it here")
	}
	return options.HeaderVariable{Header: pair.key, Variable: variable}, err
}
