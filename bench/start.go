package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"botscent/internal/cli/samplesite"
)

const (
	startRuns = 7
	// serveCommand makes this program the server that a check starts.
	serveCommand = "serve-sample"
	// firstAnswerFile is written in the server's folder as it gives its first answer.
	firstAnswerFile = "first-answer"
)

// serveSample serves until the process is ended.
func serveSample() {
	site := samplesite.Healthy()
	stamp := sync.OnceFunc(func() { stopOn(os.WriteFile(firstAnswerFile, []byte(time.Now().Format(time.RFC3339Nano)), 0o600)) })
	fmt.Println(serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stamp()
		site.ServeHTTP(w, r)
	})))
	select {}
}

// started times a check with --start from the server's first answer to its own exit, the server's end included.
func (b bench) started() {
	server := fmt.Sprintf("%q %s", must(os.Executable()), serveCommand)
	var own, running []float64
	for range startRuns {
		b.seconds(b.ours("check", "--start", server, "--require", confirmed))
		stamp := must(os.ReadFile(filepath.Join(b.folder, firstAnswerFile)))
		own = append(own, time.Since(must(time.Parse(time.RFC3339Nano, string(stamp)))).Seconds())
		running = append(running, b.seconds(b.ours("check", b.urls[0], "--require", confirmed)))
	}
	fmt.Printf("check --start\n  %-20s %8.4f s  %+.4f s on a check of a running server (%.4f s)\n", "after first answer", median(own), median(own)-median(running), median(running))
}
