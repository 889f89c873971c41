// Package faults holds the fault suite. Each round puts requests by one route,
// races answers to them, kills one party at a random moment, and then checks the
// history against what everyone was told. Further rounds add rules and batches,
// and a disk that is full or slow. Others queue messages, and strike as those are delivered.
//
//	go test ./e2e/faults -timeout 1h -rounds 1000
//	go test ./e2e/faults -seed 417 -rounds 1 -v
//
// A seed fixes a round's plan. How the processes interleave is up to the system.
package faults
