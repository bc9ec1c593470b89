// A server that is slow as its paths say, and prints its port.
//
//	server UPSTREAM_PORT
package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

const length = 400 * time.Millisecond

var sum int

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func ask(client *http.Client, path string) {
	answer, err := client.Get("http://127.0.0.1:" + os.Args[1] + path)
	check(err)
	_, err = io.Copy(io.Discard, answer.Body)
	check(err)
	check(answer.Body.Close())
}

func dial() {
	connection, err := net.Dial("tcp", "127.0.0.1:"+os.Args[1])
	check(err)
	fmt.Fprint(connection, "GET /slow HTTP/1.0\r\n\r\n")
	_, err = io.Copy(io.Discard, connection)
	check(err)
	check(connection.Close())
}

//go:noinline
func flush() {
	file, err := os.Create("journal")
	check(err)
	for start := time.Now(); time.Since(start) < length; {
		fmt.Fprint(file, "entry\n")
		check(file.Sync())
	}
	check(file.Close())
}

//go:noinline
func hog() {
	for start := time.Now(); time.Since(start) < length; {
		for i := 0; i < 1000000; i++ {
			sum += i
		}
	}
}

func main() {
	single := &http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	check(http.Serve(listener, http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		switch path := request.URL.Path; path {
		case "/dial":
			dial()
		case "/flush":
			flush()
		case "/hog":
			hog()
		case "/pooled", "/pooled-slow":
			ask(single, path)
		default:
			ask(http.DefaultClient, path)
		}
		fmt.Fprint(response, "ok")
	})))
}
