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
func (b bench) crawls() error {
	const each = 100
	shop := samplesite.Shop(each, sections...)
	distant, stop, err := samplesite.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		shop.ServeHTTP(w, r)
	}))
	if err != nil {
		return err
	}
	defer stop()
	large, stopLarge, err := samplesite.Serve(samplesite.Shop(4000, sections...))
	if err != nil {
		return err
	}
	defer stopLarge()

	curl := []string{"curl", "-sf", "--parallel", "--parallel-immediate", "--parallel-max", "6"}
	for range 3 {
		curl = append(curl, distant.String())
		for _, section := range sections {
			curl = append(curl, fmt.Sprintf("%s%s/[0-%d]", distant, section, each-1))
		}
	}
	crawl := func(site string, pages int) []string {
		return b.ours("crawl", site, "--max-pages", strconv.Itoa(pages), "--require", "server-half,page-script,probes")
	}
	thousand, tenThousand := crawl(large.String(), 1000), crawl(large.String(), 10_000)
	fmt.Println("crawl")
	return inTurn(
		func() error {
			return b.compare("301 pages", sweepPairs, crawl(distant.String(), 1000), "curl, three requests a page", curl)
		},
		func() error { return b.compare("10,000 pages", sweepPairs, tenThousand, "1,000 pages", thousand) },
		func() error { return b.weigh("1,000 pages", thousand) },
		func() error { return b.weigh("10,000 pages", tenThousand) },
	)
}
