package probe

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"
	"time"
)

// tlsConfig accepts what Chrome does, which is more than Go's default: RSA key exchange, and a renegotiation.
func tlsConfig(insecure bool) *tls.Config {
	suites := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return &tls.Config{InsecureSkipVerify: insecure, CipherSuites: suites, Renegotiation: tls.RenegotiateFreelyAsClient}
}

// classifyTLS tells the faults of TLS apart; ok is false for an error of another kind.
func classifyTLS(err error) (kind FailureKind, ok bool) {
	if refused, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return classifyCertificate(refused), true
	}
	// An alert from the server has no exported type, so its text has to tell.
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case is[tls.RecordHeaderError](err):
		return NoTLS, true
	case !says("tls: "):
		return NetworkError, false
	case says("failed to parse certificate"):
		return Unreadable, true
	case says("protocol version"):
		return OldTLS, true
	case says("certificate required"), says("bad certificate"):
		return ClientCertificateWanted, true
	case says("unrecognized name"), says("internal error"):
		return NameUnknownToTLS, true
	default:
		return HandshakeFailed, true
	}
}

func classifyCertificate(refused *tls.CertificateVerificationError) FailureKind {
	chain := refused.UnverifiedCertificates
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](refused.Err)
	switch {
	case isInvalid && invalid.Reason == x509.Expired && time.Now().Before(invalid.Cert.NotBefore):
		return CertificateNotYetValid
	case isInvalid && invalid.Reason == x509.Expired:
		return CertificateExpired
	case is[x509.HostnameError](refused.Err):
		return CertificateForAnotherName
	case !is[x509.UnknownAuthorityError](refused.Err) || len(chain) == 0:
		return BadCertificate
	case bytes.Equal(chain[0].RawIssuer, chain[0].RawSubject):
		return SelfSigned
	case len(chain) == 1 && len(chain[0].IssuingCertificateURL) > 0:
		return MissingIntermediate
	default:
		return UnknownAuthority
	}
}
