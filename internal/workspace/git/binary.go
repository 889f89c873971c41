package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// explainLarge finds the files that git calls binary only because they were too large in the base.
func (r *repository) explainLarge(ctx context.Context, files []File) {
	var ids []byte
	for _, file := range files {
		if file.binary && file.Old.exists() {
			ids = fmt.Appendln(ids, file.Old.ID)
		}
	}
	if len(ids) == 0 {
		return
	}
	sizes := map[string]int64{}
	_ = r.refs.withInput(ids).each(ctx, '\n', func(line string) { // a failure leaves git's word for it
		var id, kind string
		var size int64
		if _, err := fmt.Sscan(line, &id, &kind, &size); err == nil {
			sizes[id] = size
		}
	}, "cat-file", "--batch-check")
	for i, file := range files {
		if size := sizes[file.Old.ID]; file.binary && size > maxFileBytes {
			files[i].Note = strings.Replace(file.Note, noteBinary, noteTooLarge(size), 1)
			files[i].Patch, files[i].binary = nil, false
		}
	}
}

func noteTooLarge(size int64) string { return fmt.Sprintf("too large to compare (%d MB)", size>>20) }

// patchBinaries compares the binary files again, now that none of them is too large for git to load.
func (r *repository) patchBinaries(ctx context.Context, commit string, candidates []candidate, files []File) (all []File, notes []string) {
	binary := map[Path]bool{}
	for _, file := range files {
		if file.binary {
			binary[file.Path], binary[file.source()] = true, true
		} else {
			all = append(all, file)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(file candidate) bool { return !binary[file.Path] })
	patched, notes := r.patch(ctx, commit, candidates, model.DiffQuery{Binary: true})
	return append(all, patched...), notes
}
