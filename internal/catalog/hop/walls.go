package hop

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Wall is a bot challenge or a deployment login. It is evidence of nothing behind it.
type Wall struct {
	Vendor string
	Login  bool
	// Bypass is the flag that gets a check through, where that is more than any secret header.
	Bypass string
}

// Answer is what the table of walls looks at.
type Answer struct {
	Status int
	Header http.Header
	// Location is where a redirect leads, or nil.
	Location *url.URL
	// PlainHTML says that it is an HTML page without an entry.
	PlainHTML bool
	// Start is the beginning of the body. Its Markup is costly, so a row asks for it last.
	Start  []byte
	Markup func() Markup
}

// Markup is what the table of walls looks at in a page's elements.
type Markup struct {
	Title, Description, FrameText string
	ScriptIDs                     []string
}

// walls is from each vendor's documentation or source. A header that only a wall sends counts at
// any status; words in a body count only where an article about them would not have them.
var walls = []struct {
	Wall
	marked func(m Answer) bool
}{
	{Wall{"Vercel Deployment Protection", true,
		"--header-env x-vercel-protection-bypass=VARIABLE, with the project's Protection Bypass for Automation secret"}, func(m Answer) bool {
		return m.Location != nil && m.Location.Path == "/sso-api" ||
			((m.Status == http.StatusUnauthorized || m.Location != nil) && m.setsCookie("_vercel_sso_nonce")) ||
			(m.Status == http.StatusUnauthorized && m.says("_vercel_password"))
	}},
	{Wall{"Cloudflare Access", true,
		"--header-env CF-Access-Client-Id=VARIABLE and --header-env CF-Access-Client-Secret=VARIABLE, with a service token that the application's policy admits with the action Service Auth"}, func(m Answer) bool {
		return m.Location != nil && strings.HasSuffix("."+strings.ToLower(m.Location.Hostname()), ".cloudflareaccess.com")
	}},
	{Wall{"Cloudflare", false,
		"--header-env, with a secret header that a Cloudflare WAF custom rule skips the challenge for (no rule can skip Bot Fight Mode: turn that off)"}, func(m Answer) bool {
		return m.header("Cf-Mitigated") == "challenge" ||
			(m.refuses() && (strings.HasPrefix(m.Markup().Title, "Attention Required!") || m.says("error code: 1010") || m.says("error code: 1020") ||
				(strings.HasPrefix(m.Markup().Title, "Access denied") && strings.HasSuffix(m.Markup().Title, "used Cloudflare to restrict access"))))
	}},
	{Wall{"Vercel Firewall", false, "--header-env, with a secret header that a Vercel Firewall bypass rule matches"}, func(m Answer) bool {
		return m.header("X-Vercel-Mitigated") != "" || (m.refuses() && m.Markup().Title == "Vercel Security Checkpoint")
	}},
	{Wall{Vendor: "AWS WAF"}, func(m Answer) bool {
		return slices.Contains([]string{"challenge", "captcha"}, m.header("X-Amzn-Waf-Action"))
	}},
	{Wall{Vendor: "Akamai"}, func(m Answer) bool { return m.Status == http.StatusForbidden && m.header("Server") == "akamaighost" }},
	{Wall{Vendor: "DataDome"}, func(m Answer) bool { return m.Status >= http.StatusBadRequest && m.header("X-Dd-B") != "" }},
	{Wall{Vendor: "HUMAN"}, func(m Answer) bool {
		return m.refuses() && (m.Markup().Description == "px-captcha" || m.says("perimeterx.com/whywasiblocked"))
	}},
	{Wall{Vendor: "Fastly"}, func(m Answer) bool { return m.says("/_fs-ch-") && m.Markup().Title == "Client Challenge" }},
	{Wall{Vendor: "SiteGround"}, func(m Answer) bool { return m.header("Sg-Captcha") == "challenge" }},
	{Wall{"Netlify", true, "--header-env Cookie=VARIABLE, with the cookie of a signed-in team member"}, func(m Answer) bool {
		return m.Status == http.StatusUnauthorized && m.Markup().Title == "Login Redirect" && m.says("app.netlify.com/edge-access")
	}},
	{Wall{Vendor: "Imperva"}, func(m Answer) bool {
		const incident = "Incapsula incident ID"
		return (m.says("Interruption") && strings.TrimRight(m.Markup().Title, ".… ") == "Pardon Our Interruption") ||
			(m.says(incident) && (m.refuses() || strings.Contains(m.Markup().FrameText, incident) || (m.Markup().Title == "" && m.PlainHTML)))
	}},
	{Wall{Vendor: "Sucuri"}, func(m Answer) bool { return m.header("X-Sucuri-Block") != "" }},
	{Wall{Vendor: "Anubis"}, func(m Answer) bool {
		return m.says("anubis_challenge") && slices.Contains(m.Markup().ScriptIDs, "anubis_challenge")
	}},
	{Wall{Vendor: "a challenge server"}, func(m Answer) bool {
		return m.refuses() && (strings.Contains(m.header("Server"), "challenge") || strings.Contains(m.header("Server"), "captcha"))
	}},
}

// Walls returns all that are known.
func Walls() (all []Wall) {
	for _, known := range walls {
		all = append(all, known.Wall)
	}
	return all
}

// WallIn returns the wall that gave this answer, or nil.
func WallIn(m Answer) *Wall {
	for i := range walls {
		if walls[i].marked(m) {
			return &walls[i].Wall
		}
	}
	return nil
}

func (m Answer) header(name string) string { return strings.ToLower(m.Header.Get(name)) }

func (m Answer) says(words string) bool { return bytes.Contains(m.Start, []byte(words)) }

func (m Answer) refuses() bool {
	return m.Status == http.StatusForbidden || m.Status == http.StatusTooManyRequests || m.Status == http.StatusServiceUnavailable
}

func (m Answer) setsCookie(name string) bool {
	return slices.ContainsFunc(m.Header.Values("Set-Cookie"), func(line string) bool {
		value, found := strings.CutPrefix(line, name+"=")
		return found && value != "" && value[0] != ';' // an empty value clears it, after a login
	})
}
