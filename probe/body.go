package probe

import (
	"bytes"
	"errors"
	"io"
	"time"
)

const (
	// maxBodyBytes, counted after decompression, holds any real page and keeps an endless one harmless.
	maxBodyBytes = 8 << 20
	// bodyPatience ends a page that streams for ever. The verdict rests on the headers.
	bodyPatience = 3 * time.Second
	// firstRead is the room that a body gets at first, which then grows fourfold.
	firstRead = 1 << 10
	// maxLeftover and leftoverPatience bound what a connection is worth.
	maxLeftover, leftoverPatience = 64 << 10, 100 * time.Millisecond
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

	var err error
	for err == nil && len(r.Body) < keep {
		var n int
		if len(r.Body) == cap(r.Body) {
			r.Body = append(make([]byte, 0, min(max(4*len(r.Body), firstRead), keep)), r.Body...)
		}
		n, err = body.Read(r.Body[len(r.Body):cap(r.Body)])
		newest := max(len(r.Body)-len(navigation.Awaited), 0)
		r.Body = r.Body[:len(r.Body)+n]
		if awaiting && bytes.Contains(r.Body[newest:], []byte(navigation.Awaited)) {
			awaiting = false
			patience.Reset(bodyPatience)
		}
	}
	var dropped int64
	if err == nil {
		dropped, err = io.CopyN(io.Discard, body, int64(maxBodyBytes+1-keep))
	}
	r.BodyCut = dropped > 0 || !errors.Is(err, io.EOF)
}

// release reads the little that is left of a body, such as a redirect's, since only then does its connection
// serve the next request.
func release(body io.ReadCloser, abort func()) {
	defer time.AfterFunc(leftoverPatience, abort).Stop()
	_, _ = io.CopyN(io.Discard, body, maxLeftover) // a failure costs only the connection
	_ = body.Close()
}
