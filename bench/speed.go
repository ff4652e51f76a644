package main

import (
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

func (b bench) seconds(line []string) (float64, error) {
	began := time.Now()
	if output, err := b.command(line).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%v: %w\n%s", line, err, output)
	}
	return time.Since(began).Seconds(), nil
}

// compare alternates the two commands, so that a change in the machine's load meets both.
func (b bench) compare(name string, pairs int, ours []string, baselineName string, baseline []string) error {
	if _, err := b.seconds(baseline); err != nil { // warms the disk cache
		return err
	}
	var times, baselineTimes []float64
	for range pairs {
		took, err := b.seconds(ours)
		if err != nil {
			return err
		}
		baselineTook, err := b.seconds(baseline)
		if err != nil {
			return err
		}
		times, baselineTimes = append(times, took), append(baselineTimes, baselineTook)
	}
	fmt.Printf("  %-20s %8.4f s  %5.2f × %s (%.4f s)\n", name, median(times), median(times)/median(baselineTimes), baselineName, median(baselineTimes))
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
