package main

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"botscent/internal/cli/samplesite"
)

// latency stands for a site that is not on this machine. Without it the baseline would time only curl's own work.
const latency = 20 * time.Millisecond

var sections = []string{"blog", "products", "docs"}

// crawls uses the browser that the command picks.
func (b bench) crawls() {
	const each = 100
	shop := samplesite.Shop(each, sections...)
	distant := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		shop.ServeHTTP(w, r)
	}))
	large := serve(samplesite.Shop(4000, sections...))

	curl := []string{"curl", "-sf", "--parallel", "--parallel-immediate", "--parallel-max", "6"}
	for range 3 {
		curl = append(curl, distant)
		for _, section := range sections {
			curl = append(curl, fmt.Sprintf("%s%s/[0-%d]", distant, section, each-1))
		}
	}
	crawl := func(site string, pages int) []string {
		return b.ours("crawl", site, "--max-pages", strconv.Itoa(pages), "--require", confirmed)
	}
	fmt.Println("crawl")
	b.compare("301 pages", sweepPairs, crawl(distant, 1000), "curl, three requests a page", curl)
	b.compare("10,000 pages", sweepPairs, crawl(large, 10_000), "1,000 pages", crawl(large, 1000))
	b.weigh("1,000 pages", crawl(large, 1000))
	b.weigh("10,000 pages", crawl(large, 10_000))
}
