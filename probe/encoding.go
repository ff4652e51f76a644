package probe

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxWindow is the most that RFC 9659 lets a Zstandard body ask of a browser.
	maxWindow = 8 << 20
	// maxCodings bounds the decoders that one header can stack.
	maxCodings = 3
)

// acceptEncoding is Chrome's, to the letter: a cache that varies on it must answer from the copy that people get.
func acceptEncoding(u *url.URL) string {
	if IsSecureContext(u) {
		return "gzip, deflate, br, zstd"
	}
	return "gzip, deflate"
}

// decoded reads a body through its Content-Encoding. Like Chrome, it takes a coding that it does
// not know for none. It reads nothing until it is read, so that a stalled body can be given up.
type decoded struct {
	body    io.Reader
	codings []string
}

func decode(answer *http.Response) *decoded {
	codings := members(answer.Header.Values("Content-Encoding"))
	slices.Reverse(codings)
	return &decoded{body: answer.Body, codings: codings[:min(len(codings), maxCodings)]}
}

func (d *decoded) Read(into []byte) (int, error) {
	for ; len(d.codings) > 0; d.codings = d.codings[1:] {
		decoder, err := newDecoder(strings.ToLower(d.codings[0]), d.body)
		if err != nil {
			return 0, err
		}
		d.body = decoder
	}
	return d.body.Read(into)
}

// newDecoder returns one that holds nothing but memory, and so needs no closing.
func newDecoder(coding string, body io.Reader) (io.Reader, error) {
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate": // some servers leave out zlib's header, and browsers read both
		buffered := bufio.NewReader(body)
		if start, _ := buffered.Peek(1); len(start) == 1 && start[0]&0x0F == 8 {
			return zlib.NewReader(buffered)
		}
		return flate.NewReader(buffered), nil
	case "br":
		return brotli.NewReader(body), nil
	case "zstd": // with a concurrency of 1 it starts no goroutine
		return zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	default:
		return body, nil
	}
}
