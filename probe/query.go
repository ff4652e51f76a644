package probe

import (
	"net/url"
	"slices"
	"strings"
)

// contentParameters name a page, as opposed to a visitor, a campaign, an order of rows or an action.
var contentParameters = []string{
	"p", "page", "paged", "pg", "page_id", "pageid", "pagename", "id", "slug", "title", "route",
	"cat", "catid", "category", "category_id", "category_name", "tag", "author", "topic", "section",
	"post", "post_id", "post_type", "article", "article_id", "attachment_id",
	"product", "product_id", "product_cat", "sku", "item", "itemid", "option", "view",
	"lang", "language", "locale", "hl",
}

// NamesContent reports whether a query parameter of this name tells one page from another.
func NamesContent(parameter string) bool {
	return slices.Contains(contentParameters, strings.ToLower(parameter))
}

// ContentQuery returns the parameters of u that name content, sorted and spelled as u has them. It is "" if none does.
func ContentQuery(u *url.URL) string {
	content := slices.DeleteFunc(parametersOf(u), isOtherThanContent)
	slices.Sort(content)
	return strings.Join(content, "&")
}

// HasOnlyContentQuery reports whether every parameter of u names content.
func HasOnlyContentQuery(u *url.URL) bool {
	return !slices.ContainsFunc(parametersOf(u), isOtherThanContent)
}

func parametersOf(u *url.URL) []string {
	return strings.FieldsFunc(u.RawQuery, func(r rune) bool { return r == '&' })
}

func isOtherThanContent(parameter string) bool {
	name, _, _ := strings.Cut(parameter, "=")
	return !NamesContent(name)
}
