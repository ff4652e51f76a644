//go:build !linux && !darwin

package ledger

func birthOf(string) birth { return birth{} }
