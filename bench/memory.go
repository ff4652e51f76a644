package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Our own peak is the kernel's high-water mark, read often so that the last reading is near the
// end. Chrome's memory is costly to read, and is sampled on every tenth turn.
const (
	sampleInterval = 10 * time.Millisecond
	treeEvery      = 10
)

// weigh runs a command apart from the timed runs, since sampling slows it.
func (b bench) weigh(name string, line []string) {
	command := b.command(line)
	stopOn(command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	pid := fmt.Sprint(command.Process.Pid)
	var own, all int
	for turn := 0; ; turn++ {
		own = max(own, kilobytes(pid, "status", "VmHWM:"))
		if turn%treeEvery == 0 {
			all = max(all, treeKilobytes(pid))
		}
		select {
		case err := <-ended:
			stopOn(err)
			fmt.Printf("  %-20s peak %.1f MB in botscent, %.0f MB with Chrome\n", name, megabytes(own), megabytes(all))
			return
		case <-time.After(sampleInterval):
		}
	}
}

func megabytes(kilobytes int) float64 { return float64(kilobytes) * 1024 / 1e6 }

// treeKilobytes adds proportional set sizes, so that pages which Chrome's processes share count once.
func treeKilobytes(pid string) int {
	total := kilobytes(pid, "smaps_rollup", "\nPss:")
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children") // the pattern is valid
	for _, list := range lists {
		children, _ := os.ReadFile(list) // a thread that has ended has none
		for child := range strings.FieldsSeq(string(children)) {
			total += treeKilobytes(child)
		}
	}
	return total
}

// kilobytes is 0 for a process that has ended.
func kilobytes(pid, file, field string) (size int) {
	text, _ := os.ReadFile(filepath.Join("/proc", pid, file))
	_, rest, _ := strings.Cut(string(text), field)
	_, _ = fmt.Sscan(rest, &size)
	return size
}
