package tomlfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

// MaxBytes is the size of the largest file that is read. It has room for some 10,000 rules.
const MaxBytes = 1 << 20

// Read returns a file's bytes. It refuses a pipe, a device or a huge file, which would hold up the bridge.
func Read(path string) ([]byte, error) {
	if target, _ := filepath.EvalSymlinks(path); target == os.DevNull {
		return nil, nil // a usual way to turn a file off
	}
	data, err := safefile.ReadFile(path, MaxBytes)
	if errors.Is(err, safefile.ErrTooLarge) {
		err = fmt.Errorf("%w: the limit is %d MiB", err, MaxBytes>>20)
	}
	return data, err
}
