// Package stress marks the tests that load the machine, or that wait out a long time.
// A plain `go test ./...` skips them to stay quick, and .ci/run runs them in both of its passes.
package stress

import (
	"os"
	"testing"
)

const variable = "AGENTTUI_TEST_STRESS"

// Wanted tells whether this run includes the stress tests.
func Wanted() bool {
	return os.Getenv(variable) != ""
}

// Test skips a stress test unless those are wanted.
func Test(tb testing.TB) {
	tb.Helper()
	if !Wanted() {
		tb.Skipf("skipped: a stress test, which %s=1 runs", variable)
	}
}
