package run

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"time"

	"botscent/internal/checks"
	"botscent/report"
)

// AskOrigin asks past the hops, at an unused URL since the origin may redirect to the public page.
var AskOrigin = Step{"origin", "requesting the origin", report.FromOrigin, func(p Progress) *Request {
	if len(p.Made) > 0 || p.Job.Origin == nil || !p.Reached() {
		return nil
	}
	return ask(checks.AsCheck, checks.AtOrigin, checks.NewUnusedURL(p.Job.Origin))
}}

// askSigned sends the origin a signed request and, if that gets an entry, the public site another.
var askSigned = Step{"signature", "sending a signed request", report.FromOrigin, func(p Progress) *Request {
	var next *Request
	switch {
	case len(p.Made) == 0 && p.Visits.Has(checks.ToOrigin, checks.GotEntry) && p.GetsEntry() && !p.Visits.Has(checks.ToPage, p.IsLeak):
		next = ask(checks.AsCheck, checks.AtOrigin, checks.NewUnusedURL(p.Job.Origin))
	case len(p.Made) == 1 && checks.GotEntry(p.Made[0]):
		next = ask(checks.AsCheck, checks.AtUnused, checks.NewUnusedURL(p.Job.URL))
	default:
		return nil
	}
	next.Signed, next.Pause = true, entryGap
	return next
}}

// addSignature gives a request the form of a Web Bot Auth signature, which the server half reports without
// verifying it. The signer is under .invalid, so that nobody can take it for a real one or fetch its keys.
func addSignature(header http.Header) {
	now := time.Now()
	header.Set("Signature-Agent", `"https://botscent-check.invalid"`)
	header.Set("Signature-Input", fmt.Sprintf(`sig1=("@authority" "signature-agent");created=%d;expires=%d;keyid="botscent-check";alg="ed25519";nonce=%q;tag="web-bot-auth"`,
		now.Unix(), now.Add(time.Minute).Unix(), rand.Text()))
	header.Set("Signature", "sig1=:"+base64.StdEncoding.EncodeToString(make([]byte, ed25519.SignatureSize))+":")
}
