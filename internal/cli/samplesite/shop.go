package samplesite

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Shop is a correct install of a home page and that many pages in each section, with a sitemap.
func Shop(each int, sections ...string) *http.ServeMux {
	routes := http.NewServeMux()
	for _, path := range []string{"/{$}", "/botscent.js", "/favicon.ico"} {
		routes.Handle(path, Healthy())
	}
	routes.HandleFunc("/assets/", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
	for _, section := range sections {
		page := ServerHalf(Page(ScriptTag + `<script defer src="/assets/` + section + `.js"></script><a href="/">Home</a>`))
		routes.HandleFunc("/"+section+"/{number}", func(w http.ResponseWriter, r *http.Request) {
			if number, err := strconv.Atoi(r.PathValue("number")); err != nil || number >= each {
				http.NotFound(w, r)
				return
			}
			page.ServeHTTP(w, r)
		})
	}
	routes.HandleFunc("/sitemap.xml", func(w http.ResponseWriter, r *http.Request) {
		var list strings.Builder
		for _, section := range sections {
			for number := range each {
				fmt.Fprintf(&list, "<url><loc>http://%s/%s/%d</loc></url>\n", r.Host, section, number)
			}
		}
		w.Header().Set("Content-Type", "application/xml")
		_, _ = io.WriteString(w, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`+list.String()+"</urlset>") // a client may hang up
	})
	return routes
}

func shopWithStrictCheckout() http.Handler {
	shop, routes := Shop(12, "blog", "products", "checkout"), http.NewServeMux()
	routes.Handle("/", shop)
	routes.Handle("/checkout/", WithHeader("Content-Security-Policy", "script-src https://pay.example", shop))
	return routes
}
