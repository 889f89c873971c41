// Ptywrap runs a command on a second terminal, as shell integrations and
// editors' terminal windows do. Scenarios run it under those programs' names.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"

	"github.com/creack/pty"
	"golang.org/x/term"
)

func main() {
	fullScreen := flag.Bool("full-screen", false, "switch to the alternate screen, as an editor does")
	outputOnly := flag.Bool("output-only", false, "leave the keys unread, as unbuffer does")
	flag.Parse()
	if *fullScreen {
		fmt.Print("\x1b[?1049h")
	}
	if !*outputOnly {
		if _, err := term.MakeRaw(int(os.Stdin.Fd())); err != nil {
			log.Fatal(err)
		}
	}
	inner, err := pty.Start(exec.Command(flag.Arg(0), flag.Args()[1:]...)) //nolint:noctx // it ends when its terminal closes
	if err != nil {
		log.Fatal(err)
	}
	if !*outputOnly {
		go io.Copy(inner, os.Stdin) //nolint:errcheck // it ends with the process
	}
	_, _ = io.Copy(os.Stdout, inner) // the command's exit shows as an error
}
