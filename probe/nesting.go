package probe

import (
	"botscent/internal/base/wordset"
	"slices"
	"strings"
)

// maxOpen bounds the search for an end tag's element. Past it the outermost is forgotten.
const maxOpen = 128

// The lists of the HTML standard's tree construction.
var (
	// withoutEndTag are void, or may leave their end tag out.
	withoutEndTag = wordset.Of(`area base br col embed hr img input link meta param source track wbr
		body caption colgroup dd dt head html li optgroup option p rb rp rt tbody td tfoot th thead tr`)
	// endForeignContent end any SVG or MathML around them.
	endForeignContent = wordset.Of(`b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing
		menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var`)
	// holdHTML are the elements of SVG and MathML whose content is HTML again.
	holdHTML = wordset.Of(":foreignobject :desc :title :mi :mo :mn :ms :mtext")
)

// place is an open element, with what its content inherits.
type place struct {
	*element
	inTemplate, hidden bool
	// link and identified are the innermost link and element with an id, or nil.
	link, identified *element
}

func (p place) isForeign() bool { return strings.HasPrefix(p.name, ":") }

func (p place) holdsForeign() bool {
	return p.isForeign() && !holdHTML.Has(p.name) && !strings.Contains(strings.ToLower(p.Get("encoding")), "html")
}

// openElements is as much of the standard's stack of that name as decides what a tag means.
type openElements []place

var outermost element

func (open *openElements) innermost() place {
	if len(*open) == 0 {
		return place{element: &outermost}
	}
	return (*open)[len(*open)-1]
}

// start opens an element, and marks its name if it is SVG's or MathML's.
func (open *openElements) start(tag *element, selfClosing bool) place {
	if open.innermost().holdsForeign() && endForeignContent.Has(tag.name) {
		open.leaveForeignContent()
	}
	if open.innermost().holdsForeign() || tag.name == "svg" || tag.name == "math" {
		tag.name = ":" + tag.name
	} else if tag.name == "a" {
		open.end("a")
	}
	inside := open.innermost()
	inside.element, inside.hidden = tag, inside.hidden || hides(tag)
	// A declarative shadow root is written as a template, and does load.
	inside.inTemplate = inside.inTemplate || tag.name == "template" && !tag.Has("shadowrootmode")
	if tag.isLink() {
		inside.link = tag
	}
	if tag.Has("id") {
		inside.identified = tag
	}
	if !withoutEndTag.Has(tag.name) && (!selfClosing || !inside.isForeign()) {
		*open = append((*open)[len(*open)/maxOpen:], inside)
	}
	return inside
}

// end closes the innermost element of this name, with all that is open in it. No end tag reaches out of a template.
func (open *openElements) end(name string) {
	if name == "p" || name == "br" {
		open.leaveForeignContent()
	}
	for at, each := range slices.Backward(*open) {
		if strings.TrimPrefix(each.name, ":") == name {
			*open = (*open)[:at]
			return
		}
		if each.name == "template" {
			return
		}
	}
}

func (open *openElements) leaveForeignContent() {
	for open.innermost().holdsForeign() {
		*open = (*open)[:len(*open)-1]
	}
}

func hides(tag *element) bool {
	return tag.name == "dialog" && !tag.Has("open") || tag.Has("hidden") || tag.Has("popover") || tag.Get("aria-hidden") == "true" ||
		strings.Contains(strings.ReplaceAll(tag.Get("style"), " ", ""), "display:none")
}
