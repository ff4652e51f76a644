package testkit

import (
	"os"
	"os/signal"
	"syscall"
)

// ResetSignalsForChildren lets the programs that tests start be ended by any signal. Under nohup, or
// in the background of a script, they would inherit an ignored one; a handled one is not inherited.
// The tests themselves stay deaf to it. Call it from TestMain.
func ResetSignalsForChildren() {
	for _, ending := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(ending) {
			signal.Notify(make(chan os.Signal, 1), ending)
		}
	}
}
