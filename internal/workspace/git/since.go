package git

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/agenttui/agenttui/model"
)

// state is a file as it was at one moment: a version in the base, and what leads from that to it.
type state struct {
	Version
	// blob is empty for a new file, and patch for one that is as in the base.
	blob  string
	patch []byte
	// known says that the content can be made from the two.
	known bool
	note  string
}

// pair is a path whose file is not as it was.
type pair struct {
	path      Path
	then, now state
}

// Since returns how the files have changed between two readings of one tree, whatever has been
// committed meanwhile. The later one must be fresh, and both must have been read with their patches.
func Since(ctx context.Context, then, now Changes) (Changes, error) {
	if then.Root != now.Root {
		return Changes{}, errors.New("the session has moved to another working tree")
	}
	if !isObjectID(then.Base) {
		return Changes{}, errors.New("its commit is not known")
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	r, err := find(string(now.Root))
	if err != nil {
		return Changes{}, err
	}
	defer r.close()
	since := Changes{Root: now.Root, BaseName: "the last look", Notes: slices.Clone(now.Notes)}
	if then.Base != now.Base {
		if err := r.readConfig(ctx); err != nil {
			return Changes{}, err
		}
		if now, err = r.compare(ctx, base{commit: then.Base}, model.DiffQuery{}); err != nil {
			return Changes{}, err
		}
	}
	if then.Partial || now.Partial {
		return Changes{}, errors.New("not every file could be listed")
	}
	files, notes, err := r.comparePairs(ctx, pairsOf(then, now))
	since.Files, since.Notes = files, append(since.Notes, notes...)
	sortByPath(since.Files)
	return since, err
}

// pairsOf takes two readings against one base. A path that only one of them has was as in the base in the other.
func pairsOf(then, now Changes) (pairs []pair) {
	inBase := map[Path]state{}
	for _, file := range slices.Concat(then.Files, now.Files) {
		inBase[file.source()] = state{Version: file.Old, blob: file.Old.ID, known: file.Old.Mode != modeSubmodule}
		if _, seen := inBase[file.Path]; !seen {
			inBase[file.Path] = state{known: true}
		}
	}
	before, after := statesOf(then, inBase), statesOf(now, inBase)
	for path := range inBase {
		if before[path].Version != after[path].Version {
			pairs = append(pairs, pair{path, before[path], after[path]})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.path, b.path) })
	return pairs
}

func statesOf(changes Changes, inBase map[Path]state) map[Path]state {
	states := maps.Clone(inBase)
	for _, file := range changes.Files {
		states[file.source()] = state{known: true}
	}
	for _, file := range changes.Files {
		if file.New.exists() {
			known := file.Text && file.New.Mode != modeSubmodule
			states[file.Path] = state{Version: file.New, blob: file.Old.ID, patch: file.Patch, known: known, note: file.Note}
		}
	}
	return states
}

// comparePairs makes both sides of each pair again, and has git compare them in a repository of their own.
func (r *repository) comparePairs(ctx context.Context, pairs []pair) (files []File, notes []string, err error) {
	blobs, err := r.readBlobs(ctx, pairs)
	if err != nil {
		return nil, nil, err
	}
	var trees [2]tree
	made := map[Path]pair{}
	for _, p := range pairs {
		before, hadBefore := p.then.content(blobs)
		after, hasAfter := p.now.content(blobs)
		if !hadBefore || !hasAfter || len(trees[0])+len(trees[1])+len(before)+len(after) > maxRebuiltBytes {
			files = append(files, p.withoutLines())
			continue
		}
		trees[0].add(p.path, p.then.Mode, before)
		trees[1].add(p.path, p.now.Mode, after)
		made[p.path] = p
	}
	if len(made) == 0 {
		return files, nil, nil
	}
	space := &room{}
	compared, err := r.compareTrees(ctx, trees, space, func(name Path) (Version, bool) { p, ok := made[name]; return p.then.Version, ok })
	for i, file := range compared {
		compared[i].New = made[file.Path].now.Version // so that its digest is that of the whole diff
	}
	return append(files, compared...), space.notes(), err
}

func (p pair) withoutLines() File {
	file := File{Path: p.path, Old: p.then.Version, New: p.now.Version}
	if !p.now.known {
		file.Note = p.now.note
	}
	file.note("its lines cannot be compared with the last look")
	return file
}

func (s state) content(blobs map[string][]byte) ([]byte, bool) {
	original, found := blobs[s.blob]
	if !s.known || !found && s.blob != "" {
		return nil, false
	}
	return apply(original, s.patch)
}
