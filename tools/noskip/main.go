// Command noskip prints the output of `go test -json` as go test would, and
// fails if a test was skipped. Only one reason is accepted: that the recordings
// in ../shared, which are no part of this repository, are absent.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

func main() {
	log.SetFlags(0)
	if err := relay(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

type testID struct{ Package, Test string }

type event struct {
	testID
	Action, Output string
}

func relay(in io.Reader, out io.Writer) error {
	var skips []error
	said := map[testID]string{}
	for events := json.NewDecoder(in); ; {
		var e event
		if err := events.Decode(&e); errors.Is(err, io.EOF) {
			return errors.Join(skips...)
		} else if err != nil {
			return fmt.Errorf("read go test's output: %w", err)
		}
		switch {
		case e.Test == "" && e.Action == "fail":
			// A test that was cut short, by a panic or a time-out, has no verdict of its own.
			for id, output := range said {
				if id.Package == e.Package {
					fmt.Fprint(out, output)
				}
			}
		case e.Test == "" && e.Output != "PASS\n":
			fmt.Fprint(out, e.Output)
		case e.Test != "" && e.Action == "output":
			said[e.testID] += e.Output
		case e.Test != "" && (e.Action == "pass" || e.Action == "fail" || e.Action == "skip"):
			if e.Action != "pass" {
				fmt.Fprint(out, said[e.testID])
			}
			if e.Action == "skip" && !strings.Contains(said[e.testID], "../shared") {
				skips = append(skips, fmt.Errorf("%s skipped %s", e.Package, e.Test))
			}
			delete(said, e.testID)
		}
	}
}
