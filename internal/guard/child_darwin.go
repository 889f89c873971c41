package guard

import (
	"os"
	"syscall"
)

// dieWithGuard asks for nothing: macOS cannot tie a child's life to its parent's.
func dieWithGuard() *syscall.SysProcAttr { return nil }

// widen does nothing: macOS sizes pipes by itself.
func widen(*os.File) {}
