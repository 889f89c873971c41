// Command host plays an editor, an SDK or an MCP client: it runs a program on
// pipes, and joins them to a socket of the scene. The scenario does the talking,
// and this process is there to be killed.
//
//	host [-leak] SOCKET PROGRAM [ARG…]
//
// It prints the program's pid, and later how the program ended.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"os/signal"
)

func main() {
	leak := flag.Bool("leak", false, "leave a child holding both pipes open, and reading neither")
	flag.Parse()
	// The launcher ignores interrupts, and the program would inherit that.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	ctx := context.Background()
	scene, err := new(net.Dialer).DialContext(ctx, "unix", flag.Arg(0))
	check(err)
	stdin, input, err := os.Pipe()
	check(err)
	output, stdout, err := os.Pipe()
	check(err)

	if *leak {
		holder := exec.CommandContext(ctx, "sleep", "600")
		holder.ExtraFiles = []*os.File{input, output}
		check(holder.Start())
	}
	program := exec.CommandContext(ctx, flag.Arg(1), flag.Args()[2:]...)
	program.Stdin, program.Stdout, program.Stderr = stdin, stdout, os.Stderr
	check(program.Start())
	stdin.Close()
	stdout.Close()
	fmt.Println(program.Process.Pid)

	go func() {
		_, _ = io.Copy(input, scene) // either end may go first
		input.Close()
	}()
	_, _ = io.Copy(scene, output)
	_ = program.Wait() // the state says it all
	fmt.Println(program.ProcessState)
	scene.Close()
	// An agent outlives its MCP server. The scene ends this process.
	check(exec.CommandContext(ctx, "sleep", "600").Run())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
