// Package pause waits in a way that an interrupt can end.
package pause

import (
	"context"
	"time"
)

// For waits that long, or until ctx ends. It returns ctx's error.
func For(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err()
}
