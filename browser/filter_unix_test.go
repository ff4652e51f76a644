//go:build unix

package browser

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestLargeEventsLoseTheirLongStringsOrAreDropped(t *testing.T) {
	padding := strings.Repeat("x", 3*maxEventBytes)
	small, reply := `{"method":"a"}`+"\x00", `{"id":1,"result":"`+padding+`"}`+"\x00"
	long, many := `{"method":"b","body":"`+padding+`"}`+"\x00", `{"method":"c","list":[`+strings.Repeat("1,", maxEventBytes)+`1]}`+"\x00"
	var passed strings.Builder
	err := dropLargeEvents(&passed, strings.NewReader(small+long+many+reply+small))
	if want := small + `{"method":"b","body":""}` + "\x00" + reply + small; !errors.Is(err, io.EOF) || passed.String() != want {
		t.Errorf("passed %d bytes, not %d, then %v", passed.Len(), len(want), err)
	}
}
