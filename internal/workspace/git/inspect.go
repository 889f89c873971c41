package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
)

// inspect sets aside what git would take too long over, or fail on.
func (r *repository) inspect(files []candidate) []candidate {
	for i := range files {
		file := &files[i]
		if !file.untracked && !file.New.exists() {
			continue
		}
		info, err := os.Lstat(r.path(file.Path))
		if err != nil {
			continue
		}
		file.onDisk = Version{modeOf(info), fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())}
		switch {
		case info.IsDir() && file.untracked:
			file.putAside("a repository of its own, whose files are not shown")
		case info.IsDir(), info.Mode().Type() == fs.ModeSymlink:
		case !info.Mode().IsRegular():
			file.putAside("not a regular file")
		case info.Size() > maxFileBytes:
			file.putAside(noteTooLarge(info.Size()))
		}
	}
	return files
}

func modeOf(info fs.FileInfo) string {
	switch {
	case info.IsDir():
		return modeSubmodule
	case info.Mode().Type() == fs.ModeSymlink:
		return modeLink
	case info.Mode()&0o100 != 0:
		return modeExecutable
	default:
		return modeFile
	}
}

func (c *candidate) putAside(why string) {
	c.setAside, c.Note = true, why
	if c.onDisk.exists() {
		c.New = c.onDisk
	}
}

// setAsideFiltered deals with files that a filter such as LFS rewrites on their way into
// the repository. With the filter off, their lines differ from the stored ones whatever was done.
func (r *repository) setAsideFiltered(ctx context.Context, commit string, files []candidate) ([]candidate, error) {
	filtered, err := r.filtersOf(ctx, files)
	if err != nil || len(filtered) == 0 {
		return files, err
	}
	// Git has also listed those that were checked out in the second in which it wrote the index.
	touched, known := r.listByStat(ctx, commit)
	files = slices.DeleteFunc(files, func(file candidate) bool {
		return known && filtered[file.Path] != "" && !file.untracked && !touched[file.Path]
	})
	for i, file := range files {
		if filter := filtered[file.Path]; filter != "" {
			files[i].putAside("not compared, since that would run the " + filter + " filter")
		}
	}
	return files, nil
}

// filtersOf returns the configured filter of each file on disk that has one.
func (r *repository) filtersOf(ctx context.Context, files []candidate) (map[Path]string, error) {
	if len(r.filters) == 0 {
		return nil, nil
	}
	var names []byte
	for _, file := range files {
		if file.onDisk.Mode == modeFile || file.onDisk.Mode == modeExecutable {
			names = append(append(names, file.Path...), 0)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	filtered := map[Path]string{}
	var fields []string // the path, the attribute and its value
	err := r.files.withInput(names).each(ctx, 0, func(record string) {
		if fields = append(fields, record); len(fields) == 3 {
			if slices.Contains(r.filters, record) {
				filtered[Path(fields[0])] = record
			}
			fields = nil
		}
	}, "check-attr", "-z", "--stdin", "filter")
	return filtered, err
}

// listByStat returns the tracked files that have changed, going by the index, sizes and times alone.
func (r *repository) listByStat(ctx context.Context, commit string) (touched map[Path]bool, known bool) {
	run, err := r.copyIndex(time.Hour)
	if err != nil {
		return nil, false
	}
	found, err := listTracked(ctx, run, commit)
	touched = map[Path]bool{}
	for _, file := range found.files {
		touched[file.Path] = true
	}
	return touched, err == nil && found.leftOut == 0
}
