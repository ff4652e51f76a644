package probe

import (
	"bytes"
	"io"
	"time"
)

const (
	// maxBodyBytes, counted after decompression, holds any real page and keeps an endless one harmless.
	maxBodyBytes = 8 << 20
	// bodyPatience ends a page that streams for ever. The verdict rests on the headers.
	bodyPatience = 3 * time.Second
)

// readBody also reads what it does not keep, since some caches store only a copy that was taken
// whole. abort makes a blocked read return.
func (r *Response) readBody(body io.Reader, navigation Navigation, abort func()) {
	keep := maxBodyBytes
	if navigation.MarksOnly {
		keep = MaxWallBytes
	}
	patience := time.AfterFunc(bodyPatience, abort)
	defer patience.Stop()
	awaiting := navigation.Awaited != "" && !r.Contains(navigation.Awaited) && patience.Stop()

	chunk := make([]byte, 16<<10)
	for total := 0; total <= maxBodyBytes; {
		n, err := body.Read(chunk)
		total += n
		r.Body = append(r.Body, chunk[:min(n, keep-len(r.Body))]...)
		r.BodyCut = total > keep || (err != nil && err != io.EOF)
		if err != nil {
			return
		}
		if newest := r.Body[max(len(r.Body)-n-len(navigation.Awaited), 0):]; awaiting && bytes.Contains(newest, []byte(navigation.Awaited)) {
			awaiting = false
			patience.Reset(bodyPatience)
		}
	}
}
