package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

const (
	maxProcesses = 4
	// minBatchFiles is about as many files as git compares in the time that it takes to start.
	minBatchFiles = 24
	// maxBatchBytes keeps a command's arguments within every system's limit.
	maxBatchBytes = 96 << 10
	// maxRetries bounds the search for the files that git fails on.
	maxRetries = 32
)

// patchOptions leave the config no say in what a patch looks like.
func patchOptions(query model.DiffQuery) []string {
	options := []string{
		"--patch", "--unified=3", "--full-index", "--find-renames", "-l1000", "--diff-algorithm=myers", "--indent-heuristic",
		"--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/",
	}
	if query.Binary {
		options = append(options, "--binary")
	}
	return options
}

// patcher has git compare candidates, in batches that run side by side.
type patcher struct {
	repository *repository
	commit     string
	options    []string
	room       *room
	retries    atomic.Int32
	failures   atomic.Int32
}

// patch returns the candidates that have changed, and notes on the whole.
func (r *repository) patch(ctx context.Context, commit string, candidates []candidate, query model.DiffQuery) (files []File, notes []string) {
	p := &patcher{repository: r, commit: commit, options: patchOptions(query), room: &room{discard: query.Stat}}
	var changed, moved []candidate
	for _, file := range candidates {
		switch {
		case file.setAside:
			files = append(files, file.File)
		case file.untracked, !file.New.exists(), !file.Old.exists() && file.onDisk.exists() && file.New.Mode != modeSubmodule:
			moved = append(moved, file) // a rename is found only within a batch
		default:
			changed = append(changed, file)
		}
	}
	processes := min(runtime.NumCPU(), maxProcesses)
	batches := slices.Concat(split(moved, len(moved)), split(changed, max(minBatchFiles, len(changed)/processes+1)))
	results, slots := make([][]File, len(batches)), make(chan struct{}, maxProcesses)
	var group sync.WaitGroup
	for i, batch := range batches {
		slots <- struct{}{}
		group.Go(func() {
			results[i] = p.compareOrExplain(ctx, batch)
			<-slots
		})
	}
	group.Wait()
	if failures := int(p.failures.Load()); failures > 0 {
		notes = append(notes, countFiles(failures)+" could not be compared")
	}
	return append(files, slices.Concat(results...)...), append(notes, p.room.notes()...)
}

func split(files []candidate, most int) (batches [][]candidate) {
	start, size := 0, 0
	for i, file := range files {
		if size += len(file.Path) + 16; i+1-start == most || size > maxBatchBytes || i+1 == len(files) {
			batches, start, size = append(batches, files[start:i+1]), i+1, 0
		}
	}
	return batches
}

// compareOrExplain halves a batch that fails, since one unreadable file or missing object makes git give up on all.
func (p *patcher) compareOrExplain(ctx context.Context, batch []candidate) []File {
	files, err := p.compare(ctx, batch)
	if err == nil {
		return files
	}
	p.room.giveBack(files)
	if _, gaveUp := errors.AsType[*exitError](err); gaveUp && len(batch) > 1 && p.retries.Add(1) <= maxRetries {
		half := len(batch) / 2
		return append(p.compareOrExplain(ctx, batch[:half]), p.compareOrExplain(ctx, batch[half:])...)
	}
	files = nil
	for _, file := range batch {
		files = append(files, p.failed(file, err.Error()))
	}
	return files
}

func (p *patcher) failed(file candidate, why string) File {
	p.failures.Add(1)
	file.putAside("not compared: " + why)
	return file.File
}

func (p *patcher) compare(ctx context.Context, batch []candidate) (files []File, err error) {
	run := p.repository.files
	if slices.ContainsFunc(batch, func(file candidate) bool { return file.untracked }) {
		if run, err = p.indexOf(ctx, batch); err != nil {
			return nil, err
		}
	}
	args := slices.Concat([]string{"diff-index"}, p.options, []string{p.commit, "--"})
	asked := make(map[Path]candidate, len(batch))
	for _, file := range batch {
		args, asked[file.Path] = append(args, string(file.Path)), file
	}
	err = run.stream(ctx, func(out *bufio.Reader) (err error) {
		files, err = parsePatches(out, p.room, func(name Path) (Version, bool) { file, ok := asked[name]; return file.Old, ok })
		return err
	}, args...)
	if err != nil {
		return files, err
	}
	for _, file := range files {
		delete(asked, file.Path)
	}
	for _, file := range asked { // the others were only touched
		if file.untracked && !file.Old.exists() && file.onDisk.exists() && workspace.Exists(p.repository.path(file.Path)) {
			files = append(files, p.failed(file, "git does not take its name"))
		}
	}
	return files, nil
}

// indexOf returns a runner whose index has just the batch's files. No entry matches its file, so git reads each.
func (p *patcher) indexOf(ctx context.Context, batch []candidate) (runner, error) {
	dir, err := p.repository.temporary()
	if err != nil {
		return runner{}, err
	}
	entries, noSuchObject := []byte{}, strings.Repeat("1", len(p.commit))
	for _, file := range batch {
		if file.onDisk.exists() {
			// Git corrects the mode from the disk, if it trusts the disk's.
			entries = fmt.Appendf(entries, "%s %s\t%s\x00", cmp.Or(file.New.Mode, modeFile), noSuchObject, file.Path)
		}
	}
	run := p.repository.files.withIndex(filepath.Join(dir, "index")).withConfig("core.sparseCheckout=false")
	return run, run.withInput(entries).run(ctx, "update-index", "-z", "--index-info")
}
