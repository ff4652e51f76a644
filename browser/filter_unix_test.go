//go:build unix

package browser

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestOnlyLargeEventsAreDropped(t *testing.T) {
	padding := strings.Repeat("x", 3*maxEventBytes)
	small, large, reply := `{"method":"a"}`+"\x00", `{"method":"`+padding+`"}`+"\x00", `{"id":1,"result":"`+padding+`"}`+"\x00"
	var passed strings.Builder
	err := dropLargeEvents(&passed, strings.NewReader(small+large+reply+small))
	if !errors.Is(err, io.EOF) || passed.String() != small+reply+small {
		t.Errorf("passed %d bytes, then %v", passed.Len(), err)
	}
}
