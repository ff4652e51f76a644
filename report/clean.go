package report

import (
	"cmp"
	"reflect"
	"strconv"
	"unsafe"

	"botscent/internal/base/redact"
)

const (
	// maxText is the length, in characters, of a text whose field names no other.
	maxText = 300
	maxURL  = 2000
	// maxTexts bounds a list of texts, unless its field says items:"all".
	maxTexts = 60
)

// Clean returns a copy of a document in which every text is one printable line without secrets.
// It is the one step between what was observed and every output. It walks the whole value, so a
// new field needs nothing. A field's tag can say:
//
//	clean:"800"     cut to this length
//	clean:"public"  it may equal a secret and is shown all the same
//	clean:"page"    it is a URL that keeps the query with which a sitemap lists it
//	clean:"drop"    it is not one line, and is filled in after cleaning
//
// This package's own kinds of string are public, since they hold our own words: a cookie that
// happens to say "installed" must not blank a verdict.
func Clean[Document any](document Document, secrets *redact.Secrets) Document {
	cleaner{secrets, map[unsafe.Pointer]reflect.Value{}}.value(reflect.ValueOf(&document).Elem(), "")
	return document
}

type cleaner struct {
	secrets *redact.Secrets
	// tables has the copy of each map, so that the pages of a crawl go on sharing their outcomes.
	tables map[unsafe.Pointer]reflect.Value
}

// value replaces what v shares with the original by a copy before it changes it.
func (c cleaner) value(v reflect.Value, tag reflect.StructTag) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(c.text(v, tag.Get("clean")))
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() && !field.IsZero() {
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
	cleaned, done := c.tables[v.UnsafePointer()]
	if !done {
		cleaned = reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, item := range v.Seq2() {
			cleaned.SetMapIndex(c.copyOf(key, ""), c.copyOf(item, tag))
		}
		c.tables[v.UnsafePointer()] = cleaned
	}
	v.Set(cleaned)
}

func (c cleaner) text(v reflect.Value, rule string) string {
	switch {
	case rule == "drop":
		return ""
	case rule == "page":
		return c.secrets.CleanPublished(v.String(), maxURL)
	case rule == "public" || v.Type().PkgPath() == reflect.TypeFor[ID]().PkgPath():
		return redact.Clean(v.String(), maxText)
	default:
		limit, _ := strconv.Atoi(cmp.Or(rule, "0")) // the error of an empty rule would cost an allocation
		return c.secrets.Clean(v.String(), cmp.Or(limit, maxText))
	}
}
