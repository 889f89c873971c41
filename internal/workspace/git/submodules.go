package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

const (
	maxSubmodules     = 32
	maxSubmoduleDepth = 2
)

// addSubmoduleWork tells of uncommitted work in submodules. Git would look into
// each with that submodule's own filters on, so each is read here as a repository.
func (r *repository) addSubmoduleWork(ctx context.Context, changes *Changes) {
	submodules, err := r.submodules(ctx)
	if err != nil {
		changes.Notes = append(changes.Notes, "the submodules were not looked into: "+err.Error())
	}
	if len(submodules) > maxSubmodules {
		changes.Notes = append(changes.Notes, fmt.Sprintf("only %d of the %d submodules were looked into", maxSubmodules, len(submodules)))
		submodules = submodules[:maxSubmodules]
	}
	for some := range slices.Chunk(submodules, maxProcesses) {
		inside, errs := make([]Changes, len(some)), make([]error, len(some))
		var group sync.WaitGroup
		for i, submodule := range some {
			group.Go(func() { inside[i], errs[i] = r.readSubmodule(ctx, submodule.Path) })
		}
		group.Wait()
		for i, submodule := range some {
			if errs[i] != nil {
				changes.Notes = append(changes.Notes, "the submodule "+submodule.Path.shown()+" was not looked into: "+errs[i].Error())
			} else if len(inside[i].Files) > 0 {
				changes.noteSubmodule(submodule, inside[i])
			}
		}
	}
}

func (c *Changes) noteSubmodule(submodule File, inside Changes) {
	i := slices.IndexFunc(c.Files, func(file File) bool { return file.Path == submodule.Path })
	if i < 0 {
		i, c.Files = len(c.Files), append(c.Files, submodule)
	}
	c.Files[i].New.ID += " " + string(inside.Look())
	c.Files[i].note("has uncommitted changes to " + countFiles(len(inside.Files)) + ", which are not shown")
}

// submodules returns those that are checked out, each as a file that has not changed.
func (r *repository) submodules(ctx context.Context) (found []File, err error) {
	if r.depth == maxSubmoduleDepth || !workspace.Exists(r.path(".gitmodules")) {
		return nil, nil
	}
	err = r.files.each(ctx, 0, func(record string) {
		rest, ok := strings.CutPrefix(record, modeSubmodule+" ")
		if !ok {
			return
		}
		id, rest, _ := strings.Cut(rest, " ")
		if name, merged := strings.CutPrefix(rest, "0\t"); merged && workspace.Exists(filepath.Join(r.root, name, ".git")) {
			at := Version{modeSubmodule, id}
			found = append(found, File{Path: Path(name), Old: at, New: at, Note: kind(at)})
		}
	}, "ls-files", "-z", "--stage")
	return found, err
}

func (r *repository) readSubmodule(ctx context.Context, name Path) (Changes, error) {
	inner, err := find(r.path(name))
	if err != nil {
		return Changes{}, err
	}
	defer inner.close()
	if inner.root != r.path(name) {
		return Changes{}, errors.New("it is not a repository")
	}
	inner.depth = r.depth + 1
	var head base
	err = together(
		func() error { return inner.readConfig(ctx) },
		func() (err error) { head, err = inner.headAsBase(ctx, ""); return err },
	)
	if err != nil {
		return Changes{}, err
	}
	return inner.compare(ctx, head, model.DiffQuery{Stat: true})
}
