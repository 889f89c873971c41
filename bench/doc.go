// Package bench measures the built agenttui side by side with the floor for
// each job, and prints the ratios. It runs on Linux. See docs/performance.md.
//
//	go test ./bench -bench .
package bench
