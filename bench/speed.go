package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"
)

func (b bench) command(line []string) *exec.Cmd {
	command := exec.Command(line[0], line[1:]...)
	command.Dir, command.Env = b.folder, append(os.Environ(), "TMPDIR="+b.folder, "BOTSCENT_STATE_DIR="+b.folder)
	return command
}

// output returns what a command printed, and stops the benchmark if it fails.
func output(command *exec.Cmd) []byte {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		stopOn(fmt.Errorf("%v: %w\n%s%s", command.Args, err, printed, &complaints))
	}
	return printed
}

func (b bench) seconds(line []string) float64 {
	began := time.Now()
	output(b.command(line))
	return time.Since(began).Seconds()
}

// compare alternates the two commands, so that a change in the machine's load meets both.
func (b bench) compare(name string, pairs int, ours []string, baselineName string, baseline []string) {
	b.seconds(baseline) // warms the disk cache
	var times, baselineTimes []float64
	for range pairs {
		times = append(times, b.seconds(ours))
		baselineTimes = append(baselineTimes, b.seconds(baseline))
	}
	fmt.Printf("  %-20s %8.4f s  %5.2f × %s (%.4f s)\n", name, median(times), median(times)/median(baselineTimes), baselineName, median(baselineTimes))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
