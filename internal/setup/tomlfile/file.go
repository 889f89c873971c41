package tomlfile

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"

	"github.com/agenttui/agenttui/internal/sys/filewatch"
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

// Watch yields what read makes of a file: at once, and again whenever that or
// its error changes, until ctx ends. read is given what [Read] returned.
func Watch[T any](ctx context.Context, path string, read func(path string, data []byte, err error) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var last T
		var lastMistake string // never empty after the first reading
		for data, err := range filewatch.Contents(ctx, path, Read) {
			value, err := read(path, data, err)
			if reflect.DeepEqual(value, last) && fmt.Sprint(err) == lastMistake {
				continue
			}
			if last, lastMistake = value, fmt.Sprint(err); !yield(value, err) {
				return
			}
		}
	}
}
