package probe

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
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

func classifyTLS(err error) FailureKind {
	switch refused, isRefused := errors.AsType[*tls.CertificateVerificationError](err); {
	case isRefused:
		return classifyCertificate(refused)
	case is[tls.RecordHeaderError](err):
		return NoTLS
	case says(err, "failed to parse certificate"):
		return Unreadable
	case says(err, "protocol version"):
		return OldTLS
	case says(err, "certificate required", "bad certificate"):
		return ClientCertificateWanted
	case says(err, "unrecognized name", "internal error"):
		return NameUnknownToTLS
	default:
		return HandshakeFailed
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
