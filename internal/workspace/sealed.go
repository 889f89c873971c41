package workspace

import "sync/atomic"

var sealed atomic.Bool

// Seal keeps this process from looking at any folder through this package, from
// now on. A replay needs it, since the paths in a recording are another day's or
// another machine's. It holds for the whole process so that no caller can forget it.
func Seal() { sealed.Store(true) }

// Sealed reports whether [Seal] has been called.
func Sealed() bool { return sealed.Load() }
