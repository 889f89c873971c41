package journal

import (
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	releaseBytes = 1 << 20
	// releaseDelay lets the caller finish with what it read, and gathers a burst into one collection.
	releaseDelay = time.Second
)

var releaseIsDue atomic.Bool

// releaseMemory gives memory back to the system after a large value has been
// handled. An idle Go program would keep it for minutes.
func releaseMemory(size int) {
	if size >= releaseBytes && releaseIsDue.CompareAndSwap(false, true) {
		time.AfterFunc(releaseDelay, func() {
			releaseIsDue.Store(false)
			debug.FreeOSMemory()
		})
	}
}
