// Recurses in several goroutines, whose stacks then move, and which change threads.
package main

import (
	"fmt"
	"runtime"
	"sync"
)

//go:noinline
func descend(depth int, id int) int {
	if depth == 0 {
		runtime.Gosched()
		return id
	}
	return descend(depth-1, id) + 1
}

func main() {
	var group sync.WaitGroup
	for id := 0; id < 4; id++ {
		group.Add(1)
		go func(id int) {
			defer group.Done()
			descend(499, id*1000)
		}(id)
	}
	group.Wait()
	fmt.Println("done")
}
