// Package faults holds the fault suite. Each round sets one kind of work going, on a disk
// that may be slow, full or failing, and kills one party at a random moment. It then
// compares what everyone was told with what was kept: nothing may be invented, lost or doubled.
//
//	go test ./e2e/faults -timeout 1h -rounds 1000
//	go test ./e2e/faults -seed 417 -rounds 1 -v
//
// suite_test.go lists the kinds, and round_test.go has the faults that they share.
// A seed fixes a round's kind and plan. How the processes interleave is up to the system.
package faults
