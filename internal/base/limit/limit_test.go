package limit

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestGlobMultiplies(t *testing.T) {
	for glob, want := range map[string]bool{"/docs/**": false, "/{a,b}/{c,d,e}": false, strings.Repeat("{a,b}", 10): false, strings.Repeat("{a,b}", 11): true} {
		if GlobMultiplies(glob) != want {
			t.Errorf("%s: want %t", glob, want)
		}
	}
}

func TestALimitIsKnownInsideAnotherError(t *testing.T) {
	if !Is(fmt.Errorf("a.js: %w", Error("too large"))) || Is(errors.New("too large")) {
		t.Error("a limit and another error are not told apart")
	}
}
