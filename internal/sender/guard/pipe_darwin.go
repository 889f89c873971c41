package guard

import "os"

// widen does nothing: macOS sizes pipes by itself.
func widen(*os.File) {}
