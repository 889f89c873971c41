package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/internal/workspace"
)

// repository is one working tree, for the time of one reading.
type repository struct {
	root, gitDir string
	// depth is how many submodules deep it lies.
	depth int
	// refs is for commands that read no working file. The rest use files, which readConfig makes.
	refs, files runner
	// filters are the configured filters, none of which is run.
	filters []string

	mu      sync.Mutex
	scratch []string
}

// find returns the working tree that contains a folder. The caller must close it.
func find(folder string) (*repository, error) {
	if workspace.Sealed() {
		return nil, errors.New("a replay reads no folder")
	}
	if !filepath.IsAbs(folder) {
		return nil, errors.New("the session's folder is not known")
	}
	resolved, err := filepath.EvalSymlinks(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the folder %s no longer exists", folder)
	} else if err != nil {
		return nil, fmt.Errorf("the folder cannot be read: %w", err)
	}
	root, gitDir := workspace.Repository(resolved)
	if gitDir == "" {
		return nil, fmt.Errorf("%s is not in a git repository", folder)
	}
	run, err := newRunner(root)
	// Git still finds the repository itself, since only then does it check who owns it.
	run = run.withOptions("--work-tree=" + root).withEnv("GIT_CEILING_DIRECTORIES=" + filepath.Dir(root))
	return &repository{root: root, gitDir: gitDir, refs: run}, err
}

// readConfig turns off each filter and each configured hook by name, as git has no switch for them all.
func (r *repository) readConfig(ctx context.Context) error {
	var hooks []string
	err := r.refs.each(ctx, 0, func(key string) {
		section, rest, _ := strings.Cut(key, ".")
		end := strings.LastIndexByte(rest, '.')
		switch name := rest[:max(end, 0)]; {
		case end < 0:
		case section == "hook":
			hooks = append(hooks, name)
		case !slices.Contains(r.filters, name):
			r.filters = append(r.filters, name)
		}
	}, "config", "-z", "--name-only", "--get-regexp", `^(filter|hook)\.`)
	if err != nil && !isNo(err) {
		return err
	}
	r.files = r.refs
	for _, name := range r.filters {
		r.files = r.files.withEmpty("filter." + name + ".clean").withEmpty("filter." + name + ".process").withEmpty("filter." + name + ".required")
	}
	for _, name := range hooks {
		r.files = r.files.withEmpty("hook." + name + ".enabled")
	}
	return nil
}

func (r *repository) path(name Path) string { return filepath.Join(r.root, string(name)) }

// temporary returns a new private folder, which lasts until the repository is closed.
func (r *repository) temporary() (string, error) {
	dir, err := os.MkdirTemp("", "agenttui-git-")
	if err != nil {
		return "", fmt.Errorf("make a temporary folder: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scratch = append(r.scratch, dir)
	return filepath.Abs(dir)
}

func (r *repository) close() {
	for _, dir := range r.scratch {
		os.RemoveAll(dir)
	}
}

// copyIndex returns a runner with an index of its own. Git reads any file that is as new as the
// index to be sure of it, so a copy that is dated later makes git go by sizes and times alone.
func (r *repository) copyIndex(later time.Duration) (runner, error) {
	dir, err := r.temporary()
	if err != nil {
		return runner{}, err
	}
	source, info, err := safefile.Open(filepath.Join(r.gitDir, "index"))
	if err != nil {
		return runner{}, fmt.Errorf("read the index: %w", err)
	}
	defer source.Close()
	path := filepath.Join(dir, "index")
	target, err := os.Create(path)
	if err == nil {
		_, err = io.Copy(target, source)
		err = errors.Join(err, target.Close(), os.Chtimes(path, time.Time{}, info.ModTime().Add(later)))
	}
	if err != nil {
		return runner{}, fmt.Errorf("copy the index: %w", err)
	}
	return r.files.withIndex(path), nil
}
