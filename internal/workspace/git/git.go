// Package git asks git what has changed in a working tree.
//
// It only looks. Whatever the config and the environment say, git takes none of
// the repository's locks, writes nothing there, fetches nothing and runs no
// configured program. What has to be written goes to a temporary folder.
package git

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
)

// The limits on one reading. docs/changes.md states them.
const (
	timeLimit          = 20 * time.Second
	untrackedTimeLimit = timeLimit / 2
	maxFiles           = 5000
	maxFileBytes       = 8 << 20
	maxPatchBytes      = 4 << 20
	maxTotalBytes      = 16 << 20
)

// Stat returns the work in the tree that contains a folder, with no patches. An error says, in words for a person, why git tells nothing.
func Stat(ctx context.Context, folder string) (model.Diff, error) {
	changes, err := Read(ctx, folder, model.DiffQuery{Stat: true})
	return changes.Diff(model.DiffQuery{Stat: true}), err
}

// Read returns the work in the tree that contains a folder: all that differs from
// the merge base with the default branch. Of the query it heeds Stat and Binary.
func Read(ctx context.Context, folder string, query model.DiffQuery) (Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	r, err := find(folder)
	if err != nil {
		return Changes{}, err
	}
	defer r.close()
	var from base
	err = together(
		func() error { return r.readConfig(ctx) },
		func() (err error) { from, err = r.findBase(ctx); return err },
	)
	if err != nil {
		return Changes{}, err
	}
	if r.isRebasing() {
		from.notes = append(from.notes, "a rebase is under way, and the commits that it has yet to apply are not shown")
	}
	return r.compare(ctx, from, query)
}

// compare returns what differs between a base and the working tree.
func (r *repository) compare(ctx context.Context, from base, query model.DiffQuery) (Changes, error) {
	found, err := r.list(ctx, from.commit)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Root: Path(r.root), Base: from.commit, BaseName: from.name, Partial: found.leftOut > 0 || found.noUntracked != nil}
	changes.Notes = slices.Concat(from.notes, found.notes())
	candidates := r.inspect(found.files)
	if candidates, err = r.setAsideFiltered(ctx, from.commit, candidates); err != nil {
		return Changes{}, err
	}
	var notes []string
	changes.Files, notes = r.patch(ctx, from.commit, candidates, model.DiffQuery{Stat: query.Stat})
	changes.Notes = append(changes.Notes, notes...)
	if r.explainLarge(ctx, changes.Files); query.Binary && !query.Stat {
		changes.Files, notes = r.patchBinaries(ctx, from.commit, candidates, changes.Files)
		changes.Notes = append(changes.Notes, notes...)
	}
	r.addSubmoduleWork(ctx, &changes)
	for i, file := range changes.Files {
		if found.conflicts[file.Path] {
			changes.Files[i].note("in conflict")
		}
	}
	sortByPath(changes.Files)
	return changes, nil
}

func sortByPath(files []File) {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(string(a.Path), string(b.Path)) })
}
