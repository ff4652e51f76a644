package browser

import (
	_ "embed"

	"github.com/tidwall/gjson"
)

//go:embed realtime.js
var watchRealTimeScript string

// realTime is what a page has under way that the virtual clock does not move.
type realTime struct {
	// uses counts all that was begun, so that one which came and went shows too.
	uses int64
	// pending will end, as a frame or an animation does; lasting can speak at any time, as a socket can.
	pending, lasting bool
}

func (r realTime) isStill() bool { return !r.pending && !r.lasting }

// parseRealTime takes a page that could not be watched for one that is never still.
func parseRealTime(answer []byte) realTime {
	told := gjson.GetBytes(answer, "realTime")
	return realTime{told.Get("uses").Int(), told.Get("pending").Bool(), told.Get("lasting").Type != gjson.False}
}
