package probe

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"
)

// FailureKind is the way in which a visit got no answer.
type FailureKind int

// The kinds of failure.
const (
	NetworkError FailureKind = iota
	NoSuchHost
	Refused
	Reset
	Timeout
	BadCertificate
	HandshakeFailed
	ProxyFailed
	NotHTTP
	HeadersTooLarge
	RedirectLoop
	BadRedirect
	// Unreadable is an answer that breaks a rule which browsers forgive and Go does not.
	Unreadable
	SelfSigned
	CertificateExpired
	CertificateNotYetValid
	CertificateForAnotherName
	UnknownAuthority
	// MissingIntermediate is a certificate that names where its issuer's is, which Chrome fetches.
	MissingIntermediate
	NoTLS
	OldTLS
	ClientCertificateWanted
	NameUnknownToTLS
)

// Failure is a visit without an answer.
type Failure struct {
	Kind FailureKind
	// URL is the address that failed, which a redirect may have named.
	URL *url.URL
	// Reason is the error's own text. It can quote the server, so it belongs in a check's detail.
	Reason string
	// Redirects are the answers that came before the failure.
	Redirects []*Response
}

// Windows has socket errors of its own, which package syscall does not equate with the POSIX ones.
const (
	windowsAborted syscall.Errno = 10053
	windowsReset   syscall.Errno = 10054
	windowsRefused syscall.Errno = 10061
)

func classify(err error) FailureKind {
	isAny := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	operation, isOperation := errors.AsType[*net.OpError](err)
	netError, isNetError := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errProxyRefused), isOperation && (operation.Op == "proxyconnect" || operation.Op == "socks connect"):
		return ProxyFailed
	case is[*net.DNSError](err):
		return NoSuchHost
	case errors.Is(err, context.DeadlineExceeded), isNetError && netError.Timeout():
		return Timeout
	case isAny(syscall.ECONNREFUSED, windowsRefused):
		return Refused
	case says(err, "tls: "):
		return classifyTLS(err)
	case says(err, "response headers exceeded", "header list larger"):
		return HeadersTooLarge
	case says(err, "malformed MIME header", "transfer encoding", "bad Content-Length", "invalid empty Content-Length", "PROTOCOL_ERROR"),
		hasLooseStatusLine(err.Error()):
		return Unreadable
	case says(err, "malformed", "multiple Content-Length"):
		return NotHTTP
	case isAny(syscall.ECONNRESET, syscall.EPIPE, windowsReset, windowsAborted, io.EOF, io.ErrUnexpectedEOF),
		says(err, "server closed idle connection"),
		says(err, "received from peer", "GOAWAY", "client connection lost"): // the ways in which HTTP/2 hangs up
		return Reset
	default:
		return NetworkError
	}
}

// says is for the errors to which net/http and crypto/tls give no exported type, so that their text has to tell.
func says(err error, anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(words string) bool { return strings.Contains(err.Error(), words) })
}

// hasLooseStatusLine knows Go's complaints about what Chrome skips or folds: a blank line, stray bytes or lower case before "HTTP/".
func hasLooseStatusLine(complaint string) bool {
	_, version, _ := strings.Cut(complaint, "malformed HTTP version ")
	return strings.Contains(complaint, `malformed HTTP response ""`) || strings.Contains(strings.ToUpper(version), "HTTP/")
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
