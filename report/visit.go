package report

// Visitor is who a visit said that it was.
type Visitor string

// The visitors.
const (
	AsCheck   Visitor = "check"
	AsPerson  Visitor = "person"
	AsBrowser Visitor = "browser"
)

// Step is why a visit was made, such as "rehearse" or "pair". The steps are declared with the rules that read them.
type Step string

// Visit is one navigation of a run, with its final answer.
type Visit struct {
	As   Visitor `json:"as"`
	Step Step    `json:"step"`
	// Path is the one that was asked for, without its query.
	Path string `json:"path" clean:"2000"`
	// Unused says that the URL had a query which no cache has seen, and Origin that it was that of --origin.
	Unused bool `json:"unused"`
	Origin bool `json:"origin,omitempty"`
	Answer
}

// Answer is what was seen in a visit.
type Answer struct {
	// Status is 0 when there was no answer.
	Status       int         `json:"status,omitempty"`
	Redirects    int         `json:"redirects,omitempty"`
	Entries      []SeenEntry `json:"entries,omitempty"`
	OtherMetrics int         `json:"other_metrics,omitempty"`
	NoStore      bool        `json:"no_store,omitempty"`
	CacheSigns   []CacheSign `json:"cache_signs,omitempty"`
	// Override names a header that tells a CDN to store the answer in spite of no-store.
	Override string `json:"override,omitempty"`
	// Wall names the vendor of a wall or login that answered in the site's place.
	Wall string `json:"wall,omitempty"`
	// Hops are the platforms, proxies and caches that left a mark on the answer.
	Hops []string `json:"hops,omitempty"`
}

// ForEvidence returns the visit in the words that evidence has for it.
func (v Visit) ForEvidence() EvidenceVisit {
	seen := EvidenceVisit{Visitor: v.As, Target: AtPage, Answer: v.Answer}
	if v.As == AsCheck {
		seen.Visitor = AsOwn
	}
	switch {
	case v.Origin:
		seen.Target = AtOrigin
	case v.Unused:
		seen.Target = AtUnused
	}
	return seen
}
