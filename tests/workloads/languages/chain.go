// Spins, then sleeps, at the end of a known chain of calls. Each `at:` names the frame that is on its line.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"strconv"
	"syscall"
)

var total int
var pause syscall.Timespec

func used() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()) / 1e9
}

//go:noinline
func spin() { for i := 0; i < 1000000; i++ { total += i } } // at: leaf

//go:noinline
func inner(seconds float64) {
	for until := used() + seconds; used() < until; { // at: clock
		spin() // at: spin
	}
	for syscall.Nanosleep(&pause, &pause) == syscall.EINTR { } // at: sleep
}

// The compiler inlines this.
func middle(seconds float64) {
	inner(seconds) // at: middle
}

//go:noinline
func outer(seconds float64) {
	middle(seconds) // at: outer
}

func main() {
	runtime.LockOSThread()
	sleep, _ := strconv.ParseFloat(os.Args[2], 64)
	pause = syscall.NsecToTimespec(int64(sleep * 1e9))
	seconds, _ := strconv.ParseFloat(os.Args[1], 64)
	// More than a bucket of a map holds.
	labels := []string{"tenant", "blue", "empty", ""}
	for i := 0; i < 12; i++ {
		labels = append(labels, fmt.Sprint("key", i), fmt.Sprint(i))
	}
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(labels...)))
	outer(seconds) // at: top
}
