package proxy

import "os"

// enlargePipe does nothing: macOS sizes pipes by itself.
func enlargePipe(*os.File) {}
