// Go's strings.
package main

type cart struct {
	count int
	owner string
}

var opened = 12

//go:noinline
func add(c *cart, what string) int {
	opened += c.count // @add
	return len(what) + len(c.owner)
}

func main() {
	if add(&cart{3, "ada"}, "green tea"[:5]) != 8 {
		panic(opened)
	}
}
