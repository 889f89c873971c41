package git

import (
	"context"
	"fmt"
	"strings"
)

// candidate is a file that may have changed. Git lists any whose size or time is not as the index has it.
type candidate struct {
	File
	untracked bool
	// onDisk is what the file system says of it, and is zero if nothing is there.
	onDisk Version
	// setAside says that git is not to read it. Note says why.
	setAside bool
}

// listing is the first maxFiles candidates, with the tracked ones first.
type listing struct {
	files     []candidate
	leftOut   int
	conflicts map[Path]bool
	// noUntracked is why the untracked files are missing, if they are.
	noUntracked error
}

func (l *listing) add(file candidate) {
	if len(l.files) == maxFiles {
		l.leftOut++
		return
	}
	l.files = append(l.files, file)
}

func (l *listing) notes() (notes []string) {
	if l.noUntracked != nil {
		notes = append(notes, "untracked files are not shown: "+l.noUntracked.Error())
	}
	if l.leftOut > 0 {
		notes = append(notes, fmt.Sprintf("only %d files are compared, which leaves out %d", maxFiles, l.leftOut))
	}
	if len(l.conflicts) > 0 {
		notes = append(notes, countFiles(len(l.conflicts))+" in conflict")
	}
	return notes
}

func countFiles(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", n)
}

func (r *repository) list(ctx context.Context, commit string) (listing, error) {
	var all, untracked listing
	err := together(
		func() (err error) { all, err = listTracked(ctx, r.files, commit); return err },
		func() error { untracked = listUntracked(ctx, r.files); return nil },
	)
	if err == nil && all.leftOut > 0 {
		all, err = r.listAfterRefresh(ctx, commit)
	}
	if err != nil {
		return listing{}, err
	}
	all.conflicts, all.noUntracked, all.leftOut = untracked.conflicts, untracked.noUntracked, all.leftOut+untracked.leftOut
	positions := make(map[Path]int, len(all.files))
	for i, file := range all.files {
		positions[file.Path] = i
	}
	for _, file := range untracked.files {
		if i, listed := positions[file.Path]; listed { // it has left the index, but not the disk
			all.files[i].untracked = true
		} else {
			all.add(file)
		}
	}
	return all, nil
}

// listAfterRefresh is for a tree that was copied or touched, in which every file seems to have changed.
func (r *repository) listAfterRefresh(ctx context.Context, commit string) (listing, error) {
	fresh, err := r.copyIndex(0)
	if err != nil {
		return listing{}, err
	}
	if err := fresh.run(ctx, "update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"); err != nil && !isNo(err) {
		return listing{}, err
	}
	return listTracked(ctx, fresh, commit)
}

func listTracked(ctx context.Context, run runner, commit string) (found listing, err error) {
	var fields []string // ":OLDMODE NEWMODE OLDID NEWID STATUS", which the path follows
	err = run.each(ctx, 0, func(record string) {
		if len(fields) != 5 {
			fields = strings.Fields(strings.TrimPrefix(record, ":"))
			return
		}
		found.add(candidate{File: File{Path: Path(record), Old: version(fields[0], fields[2]), New: version(fields[1], fields[3])}})
		fields = nil
	}, "diff-index", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", commit, "--")
	return found, err
}

func version(mode, id string) Version {
	if isZero(mode) {
		return Version{}
	}
	return Version{mode, id}
}

func isZero(digits string) bool { return strings.Trim(digits, "0") == "" }

// listUntracked leaves time for the rest, since a tree such as a home folder can take minutes to walk.
func listUntracked(ctx context.Context, run runner) listing {
	ctx, cancel := context.WithTimeout(ctx, untrackedTimeLimit)
	defer cancel()
	found := listing{conflicts: map[Path]bool{}}
	err := run.each(ctx, 0, func(record string) {
		if name, ok := strings.CutPrefix(record, "? "); ok {
			found.add(candidate{File: File{Path: Path(strings.TrimSuffix(name, "/"))}, untracked: true})
		} else if _, name, ok := strings.Cut(record, "\t"); ok {
			found.conflicts[Path(name)] = true
		}
	}, "ls-files", "-z", "-t", "--others", "--exclude-standard", "--unmerged")
	if err != nil {
		return listing{noUntracked: err}
	}
	return found
}
