package scene

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// EnvBinary names a prebuilt agenttui to test, such as one from a release archive.
const EnvBinary = "AGENTTUI_E2E_BINARY"

// Root returns the folder that holds go.mod.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatal(errors.Join(errors.New("cannot find go.mod"), err))
	return ""
}

// Binary returns the agenttui under test. It has the race detector if the test has.
func Binary(tb testing.TB) string {
	tb.Helper()
	return binary(tb, hasRaceDetector())
}

func hasRaceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// PlainBinary is [Binary] without the race detector, whatever the test has.
func PlainBinary(tb testing.TB) string {
	tb.Helper()
	return binary(tb, false)
}

func binary(tb testing.TB, race bool) string {
	tb.Helper()
	if prebuilt := os.Getenv(EnvBinary); prebuilt != "" {
		return prebuilt
	}
	return build(tb, "./cmd/agenttui", race)
}

// Build builds a main package, such as "./e2e/standin", once in a run, and returns the program.
func Build(tb testing.TB, pkg string) string {
	tb.Helper()
	return build(tb, pkg, false)
}

var (
	builds      sync.Map // of a program's path to a func() error that builds it once
	sourcesSeen sync.Once
)

// build keeps programs in e2e/.bin, where go build leaves alone one that is up to date.
// They take the test's own CGO_ENABLED, so that no package is compiled twice.
func build(tb testing.TB, pkg string, race bool) string {
	tb.Helper()
	root := Root(tb)
	sourcesSeen.Do(func() { statSources(root) })
	program, flags := filepath.Join(root, "e2e", ".bin", filepath.Base(pkg)), []string{"-buildvcs=false", "-ldflags=-w"}
	if race {
		program, flags = filepath.Join(root, "e2e", ".bin", "race", filepath.Base(pkg)), append(flags, "-race")
	}
	once, _ := builds.LoadOrStore(program, sync.OnceValue(func() error {
		cmd := exec.CommandContext(context.Background(), "go", slices.Concat([]string{"build", "-o", program}, flags, []string{pkg})...)
		cmd.Dir = root
		return runAlone(cmd, program+".lock")
	}))
	if err := once.(func() error)(); err != nil { //nolint:errcheck // the map holds nothing else
		tb.Fatalf("build %s: %v", pkg, err)
	}
	return program
}

// runAlone keeps test packages that run side by side from building the same program at once.
func runAlone(cmd *exec.Cmd, lockPath string) error {
	if err := os.MkdirAll(filepath.Dir(lockPath), 0o700); err != nil {
		return err
	}
	lock, err := os.Create(lockPath)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

// statSources tells go test, which notes the files that a test looks at, that a
// cached result is stale once any source of the programs has changed.
func statSources(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}
