package reviewstore

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	reviewSuffix = ".json"
	lookSuffix   = ".look"

	maxLookBytes     = 64 << 20
	maxAllLooksBytes = 256 << 20
	keepFor          = 90 * 24 * time.Hour
)

type folder struct {
	dir string
	now func() time.Time
}

// path names a file by a hash, since an agent chooses its session's id.
func (f folder) path(key model.SessionKey, suffix string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", key.Agent, key.ID))
	return filepath.Join(f.dir, fmt.Sprintf("%x%s", sum[:16], suffix))
}

// damagedError has the path at which a damaged file now lies.
type damagedError string

func (e damagedError) Error() string { return "the file was damaged, and is kept as " + string(e) }

// load sets a damaged file aside, so that the next save does not replace it.
func load[T any](f folder, path string, limit int) (T, error) {
	var value, zero T
	data, err := safefile.ReadFile(path, int64(limit))
	if err == nil && json.Unmarshal(data, &value) == nil {
		return value, nil
	}
	if err != nil && !errors.Is(err, safefile.ErrTooLarge) && !errors.Is(err, safefile.ErrSpecial) {
		return zero, err
	}
	now := f.now()
	aside := path + ".damaged-" + now.UTC().Format("20060102T150405.000000000")
	if err := os.Rename(path, aside); err != nil {
		return zero, fmt.Errorf("set a damaged file aside: %w", err)
	}
	_ = os.Chtimes(aside, now, now) // otherwise it is only pruned sooner
	return zero, damagedError(aside)
}

// save replaces a file in one step, so that a crash leaves the old one or the new.
func save[T any](f folder, path string, value T, limit int) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if len(data) > limit {
		return invalid("it would be over the limit of %d MB", limit>>20)
	}
	// The folder above is not made again, since its removal ends the bridge.
	if err := os.Mkdir(f.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := safefile.Replace(path, data); err != nil {
		return err
	}
	_ = os.Chtimes(path, time.Time{}, f.now()) // it only sets the clock that pruning goes by
	return nil
}

// prune removes what has not changed for long, and the oldest looks once they take too much room.
func (f folder) prune() {
	entries, _ := os.ReadDir(f.dir) // what is missed now is pruned after another change
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var looksBytes int64
	for _, file := range files {
		isLook := strings.Contains(file.Name(), lookSuffix)
		if isLook {
			looksBytes += file.Size()
		}
		if f.now().Sub(file.ModTime()) > keepFor || isLook && looksBytes > maxAllLooksBytes {
			os.Remove(filepath.Join(f.dir, file.Name()))
		}
	}
}
