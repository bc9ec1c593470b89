// Spends its time, in the way that its first argument names, on another stack than that of the caller. Go's own
// profile of that goes to the file that the second names, if there is one.
package main

// long count_in_c(long rounds); long call_go(long rounds);
import "C"
import (
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var total int

//export countInGo
func countInGo(rounds C.long) C.long {
	for i := 0; i < int(rounds); i++ {
		total += i
	}
	return 0
}

//go:noinline
func descend(depth int) int {
	var room [64]int
	room[depth%64] = depth
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + room[3]
}

var ways = map[string]func(){
	"cgo":      func() { C.count_in_c(5000000) },
	"callback": func() { C.call_go(5000000) },
	"systemstack": func() {
		var callers [32]uintptr
		for i := 0; i < 1000; i++ {
			runtime.Callers(0, callers[:])
		}
	},
	"vdso": func() {
		for start := time.Now(); time.Since(start) < time.Millisecond; {
		}
	},
	"morestack": func() {
		done := make(chan int)
		go func() { done <- descend(100) }()
		<-done
	},
}

//go:noinline
func repeat(way func()) {
	for start := time.Now(); time.Since(start) < 600*time.Millisecond; {
		way()
	}
}

func main() {
	if len(os.Args) > 2 {
		profile, _ := os.Create(os.Args[2])
		pprof.StartCPUProfile(profile)
	}
	repeat(ways[os.Args[1]])
	pprof.StopCPUProfile()
}
