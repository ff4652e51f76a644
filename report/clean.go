package report

import (
	"reflect"
	"strconv"

	"botscent/internal/base/redact"
)

const (
	// maxText is the length, in characters, of a text whose field names no other.
	maxText = 300
	maxURL  = 2000
	// maxTexts bounds a list of texts, unless its field says items:"all".
	maxTexts = 60
)

// vocabulary marks a type whose values are our own words. A cookie that happens to say
// "installed" must not blank a verdict.
type vocabulary interface{ isOurWord() }

func (ID) isOurWord()            {}
func (Outcome) isOurWord()       {}
func (Code) isOurWord()          {}
func (Verdict) isOurWord()       {}
func (Visitor) isOurWord()       {}
func (Target) isOurWord()        {}
func (InstanceState) isOurWord() {}

// Clean returns a copy of a document in which every text is one printable line without secrets.
// It is the one step between what was observed and every output. It walks the whole value, so a
// new field needs nothing. A field's tag can say:
//
//	clean:"800"     cut to this length
//	clean:"public"  it may equal a secret and is shown all the same
//	clean:"page"    it is a URL that keeps the query with which a sitemap lists it
//	clean:"drop"    it is not one line, and is filled in after cleaning
func Clean[Document any](document Document, secrets *redact.Secrets) Document {
	cleaner{secrets}.value(reflect.ValueOf(&document).Elem(), "")
	return document
}

type cleaner struct{ secrets *redact.Secrets }

// value replaces what v shares with the original by a copy before it changes it.
func (c cleaner) value(v reflect.Value, tag reflect.StructTag) {
	switch v.Kind() {
	case reflect.String:
		c.text(v, tag.Get("clean"))
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				c.value(field, v.Type().Field(i).Tag)
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(c.copyOf(v.Elem(), tag).Addr())
		}
	case reflect.Slice:
		c.list(v, tag)
	case reflect.Map:
		c.table(v, tag)
	default:
	}
}

func (c cleaner) copyOf(v reflect.Value, tag reflect.StructTag) reflect.Value {
	cleaned := reflect.New(v.Type()).Elem()
	cleaned.Set(v)
	c.value(cleaned, tag)
	return cleaned
}

func (c cleaner) list(v reflect.Value, tag reflect.StructTag) {
	length := v.Len()
	if length == 0 {
		return
	}
	if v.Type().Elem().Kind() == reflect.String && tag.Get("items") != "all" {
		length = min(length, maxTexts)
	}
	cleaned := reflect.MakeSlice(v.Type(), length, length)
	reflect.Copy(cleaned, v)
	for i := range length {
		c.value(cleaned.Index(i), tag)
	}
	v.Set(cleaned)
}

func (c cleaner) table(v reflect.Value, tag reflect.StructTag) {
	if v.IsNil() {
		return
	}
	cleaned := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, item := range v.Seq2() {
		cleaned.SetMapIndex(c.copyOf(key, ""), c.copyOf(item, tag))
	}
	v.Set(cleaned)
}

func (c cleaner) text(v reflect.Value, rule string) {
	if v.Len() == 0 {
		return
	}
	limit, err := strconv.Atoi(rule)
	if err != nil {
		limit = maxText
	}
	switch _, ours := reflect.TypeAssert[vocabulary](v); {
	case rule == "drop":
		v.SetString("")
	case rule == "page":
		v.SetString(c.secrets.CleanPublished(v.String(), maxURL))
	case ours || rule == "public":
		v.SetString(redact.Clean(v.String(), limit))
	default:
		v.SetString(c.secrets.Clean(v.String(), limit))
	}
}
