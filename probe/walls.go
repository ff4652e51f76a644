package probe

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// MaxWallBytes is how much of a body is searched for a wall; challenge pages show their marks early.
const MaxWallBytes = 64 << 10

// WallVendor names the protection that answered in the page's place.
type WallVendor string

// The walls whose way through differs from the general one.
const (
	CloudflareWall   WallVendor = "Cloudflare"
	VercelFirewall   WallVendor = "Vercel Firewall"
	VercelLogin      WallVendor = "Vercel Deployment Protection"
	CloudflareAccess WallVendor = "Cloudflare Access"
	NetlifyLogin     WallVendor = "Netlify"
)

// Wall is a bot challenge or a deployment login. It is evidence of nothing behind it.
type Wall struct {
	Vendor WallVendor
	Login  bool
}

// marks is what the table of walls looks at.
type marks struct {
	*Response
	start       []byte
	title       string
	scriptIDs   []string
	frameText   string
	description string
}

// walls is from each vendor's documentation or source. A header that only a wall sends counts at
// any status; words in a body count only where an article about them would not have them.
var walls = []struct {
	Wall
	marked func(m marks) bool
}{
	{Wall{VercelLogin, true}, func(m marks) bool {
		return m.redirectsTo(func(u *url.URL) bool { return u.Path == "/sso-api" }) ||
			((m.Status == http.StatusUnauthorized || isRedirect(m.Status)) && m.setsCookie("_vercel_sso_nonce")) ||
			(m.Status == http.StatusUnauthorized && m.says("_vercel_password"))
	}},
	{Wall{CloudflareAccess, true}, func(m marks) bool {
		return m.redirectsTo(func(u *url.URL) bool {
			return strings.HasSuffix("."+strings.ToLower(u.Hostname()), ".cloudflareaccess.com")
		})
	}},
	{Wall{Vendor: CloudflareWall}, func(m marks) bool {
		return m.header("Cf-Mitigated") == "challenge" ||
			(m.refuses() && (strings.HasPrefix(m.title, "Attention Required!") || m.says("error code: 1010") || m.says("error code: 1020") ||
				(strings.HasPrefix(m.title, "Access denied") && strings.HasSuffix(m.title, "used Cloudflare to restrict access"))))
	}},
	{Wall{Vendor: VercelFirewall}, func(m marks) bool {
		return m.header("X-Vercel-Mitigated") != "" || (m.refuses() && m.title == "Vercel Security Checkpoint")
	}},
	{Wall{Vendor: "AWS WAF"}, func(m marks) bool {
		return slices.Contains([]string{"challenge", "captcha"}, m.header("X-Amzn-Waf-Action"))
	}},
	{Wall{Vendor: "Akamai"}, func(m marks) bool { return m.Status == http.StatusForbidden && m.header("Server") == "akamaighost" }},
	{Wall{Vendor: "DataDome"}, func(m marks) bool { return m.Status >= http.StatusBadRequest && m.header("X-Dd-B") != "" }},
	{Wall{Vendor: "HUMAN"}, func(m marks) bool {
		return m.refuses() && (m.description == "px-captcha" || m.says("perimeterx.com/whywasiblocked"))
	}},
	{Wall{Vendor: "Fastly"}, func(m marks) bool { return m.title == "Client Challenge" && m.says("/_fs-ch-") }},
	{Wall{Vendor: "SiteGround"}, func(m marks) bool { return m.header("Sg-Captcha") == "challenge" }},
	{Wall{NetlifyLogin, true}, func(m marks) bool {
		return m.Status == http.StatusUnauthorized && m.title == "Login Redirect" && m.says("app.netlify.com/edge-access")
	}},
	{Wall{Vendor: "Imperva"}, func(m marks) bool {
		const incident = "Incapsula incident ID"
		return strings.TrimRight(m.title, ".… ") == "Pardon Our Interruption" || strings.Contains(m.frameText, incident) ||
			(m.says(incident) && (m.refuses() || (m.title == "" && m.Content() == HTML && !m.Decorated())))
	}},
	{Wall{Vendor: "Sucuri"}, func(m marks) bool { return m.header("X-Sucuri-Block") != "" }},
	{Wall{Vendor: "Anubis"}, func(m marks) bool { return slices.Contains(m.scriptIDs, "anubis_challenge") }},
	{Wall{Vendor: "a challenge server"}, func(m marks) bool {
		return m.refuses() && (strings.Contains(m.header("Server"), "challenge") || strings.Contains(m.header("Server"), "captcha"))
	}},
}

// Wall returns the wall that gave this response or redirected to it, or nil.
func (r *Response) Wall() *Wall {
	// Chrome follows a redirect to a login. A visit that came back to the site has passed it.
	for _, hop := range r.Redirects {
		if next, _ := hop.Location(); next == nil || (OriginOf(hop.URL) == OriginOf(r.URL) && Display(next) != Display(r.URL)) {
			continue
		}
		if wall := hop.Wall(); wall != nil && wall.Login {
			return wall
		}
	}
	if r.read != nil {
		return r.read.wall
	}
	return r.markedWall()
}

func (r *Response) markedWall() *Wall {
	m := readMarks(r)
	for _, row := range walls {
		if row.marked(m) {
			return &row.Wall
		}
	}
	return nil
}

func readMarks(r *Response) marks {
	m := marks{Response: r, start: r.Body[:min(len(r.Body), MaxWallBytes)]}
	for tag := range elements(m.start) {
		switch {
		case tag.name == "title" && m.title == "":
			m.title = strings.Join(strings.Fields(tag.text), " ")
		case tag.name == "script":
			m.scriptIDs = append(m.scriptIDs, tag.attribute("id"))
		case tag.name == "iframe":
			m.frameText += tag.text
		case tag.name == "meta" && tag.attribute("name") == "description":
			m.description = tag.attribute("content")
		}
	}
	return m
}

func (m marks) header(name string) string { return strings.ToLower(m.Header.Get(name)) }

func (m marks) says(words string) bool { return bytes.Contains(m.start, []byte(words)) }

func (m marks) refuses() bool {
	return m.Status == http.StatusForbidden || m.Status == http.StatusTooManyRequests || m.Status == http.StatusServiceUnavailable
}

func (m marks) redirectsTo(matches func(*url.URL) bool) bool {
	next, _ := m.Location() // an unreadable Location leads to no login
	return next != nil && matches(next)
}

func (m marks) setsCookie(name string) bool {
	return slices.ContainsFunc(m.Header.Values("Set-Cookie"), func(line string) bool {
		value, found := strings.CutPrefix(line, name+"=")
		return found && value != "" && value[0] != ';' // an empty value clears it, after a login
	})
}
