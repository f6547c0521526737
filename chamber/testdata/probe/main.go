// Command probe does inside a chamber what busybox cannot.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strconv"
)

func main() {
	switch os.Args[1] {
	case "echo": // Serves one connection on a unix socket.
		listener := must(net.Listen("unix", os.Args[2]))
		fmt.Println("listening")
		conn := must(listener.Accept())
		must(io.Copy(conn, conn))
	case "hold": // Uses so many MiB.
		var held [][]byte
		for range must(strconv.Atoi(os.Args[2])) {
			block := make([]byte, 1<<20)
			for i := 0; i < len(block); i += 4096 {
				block[i] = 1
			}
			held = append(held, block)
		}
		fmt.Println(len(held))
	case "broker": // Sends standard input to the broker, then prints its answer.
		conn := must(net.Dial("tcp", os.Getenv("EMAILDROP_BROKER"))).(*net.TCPConn)
		must(io.Copy(conn, os.Stdin))
		must(0, conn.CloseWrite())
		must(io.Copy(os.Stdout, conn))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
