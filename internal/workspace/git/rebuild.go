package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// maxRebuiltBytes bounds the files that are made again to be compared with a look.
const maxRebuiltBytes = 32 << 20

func isObjectID(id string) bool { return len(id) >= 40 && strings.Trim(id, "0123456789abcdef") == "" }

// readBlobs returns the base's files that the pairs start from, less any that is missing or too large.
func (r *repository) readBlobs(ctx context.Context, pairs []pair) (map[string][]byte, error) {
	wanted := map[string]bool{}
	for _, p := range pairs {
		for _, id := range []string{p.then.blob, p.now.blob} {
			if p.then.known && p.now.known && isObjectID(id) {
				wanted[id] = true
			}
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	blobs, left := map[string][]byte{}, maxRebuiltBytes/2
	ids := strings.Join(slices.Sorted(maps.Keys(wanted)), "\n") + "\n"
	return blobs, r.refs.withInput([]byte(ids)).stream(ctx, func(out *bufio.Reader) error {
		for {
			header, err := out.ReadString('\n')
			if err != nil {
				return ignoreEOF(err)
			}
			var id, kind string
			var size int
			if _, missing := fmt.Sscan(header, &id, &kind, &size); missing != nil {
				continue
			}
			if size > min(left, maxFileBytes) {
				_, err = out.Discard(size + 1)
			} else {
				data := make([]byte, size+1) // a line feed follows each
				_, err = io.ReadFull(out, data)
				blobs[id], left = data[:size], left-size
			}
			if err != nil {
				return err
			}
		}
	}, "cat-file", "--batch")
}

// apply returns what git's patch of one file makes of the original, and whether it fits.
func apply(original, patch []byte) (result []byte, ok bool) {
	rest, next := original, 1 // next is the number of the line that rest starts with
	take := func() []byte {
		end := bytes.IndexByte(rest, '\n') + 1
		if end == 0 {
			end = len(rest)
		}
		line := rest[:end]
		rest, next = rest[end:], next+1
		return line
	}
	inBody, previous := false, byte(0)
	for line := range bytes.Lines(patch) {
		switch sign := line[0]; {
		case bytes.HasPrefix(line, []byte(patchStart)):
			inBody = false
		case sign == '@':
			inBody = true
			for first := firstLine(line); next < first && len(rest) > 0; {
				result = append(result, take()...)
			}
		case !inBody:
		case sign == '\\':
			if previous != '-' {
				result = bytes.TrimSuffix(result, []byte("\n"))
			}
		case sign != '+' && !bytes.Equal(bytes.TrimSuffix(take(), []byte("\n")), bytes.TrimSuffix(line[1:], []byte("\n"))):
			return nil, false
		case sign != '-':
			result = append(result, line[1:]...)
		}
		previous = line[0]
	}
	return append(result, rest...), true
}

// firstLine reads where a hunk starts in the old file.
func firstLine(heading []byte) int {
	digits := strings.TrimPrefix(string(heading), "@@ -")
	first, _ := strconv.Atoi(digits[:max(0, strings.IndexAny(digits, ", "))]) // a hunk in the wrong place does not fit
	return first
}

// tree is the files of one commit, in the language of git fast-import.
type tree []byte

func (t *tree) add(path Path, mode string, content []byte) {
	if mode != "" {
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(string(path))
		*t = fmt.Appendf(*t, "M %s inline \"%s\"\ndata %d\n%s\n", mode, quoted, len(content), content)
	}
}

func (r *repository) compareTrees(ctx context.Context, trees [2]tree, space *room, oldVersion func(Path) (Version, bool)) (files []File, err error) {
	dir, err := r.temporary()
	if err != nil {
		return nil, err
	}
	run, err := newRunner(dir)
	if err != nil {
		return nil, err
	}
	run = run.withEnv("GIT_DIR="+dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "HOME="+dir, "XDG_CONFIG_HOME="+dir)
	run = run.withConfig("core.compression=0", "core.fsync=none", "core.ignoreCase=false", "fastimport.unpackLimit=0")
	if err := run.run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return nil, err
	}
	const commit = "commit refs/heads/%s\ncommitter <> 0 +0000\ndata 0\n%s\n"
	commits := fmt.Appendf(nil, commit+commit, "then", trees[0], "now", trees[1])
	if err := run.withInput(commits).run(ctx, "fast-import", "--quiet", "--depth=0"); err != nil {
		return nil, err
	}
	err = run.stream(ctx, func(out *bufio.Reader) (err error) {
		files, err = parsePatches(out, space, oldVersion)
		return err
	}, slices.Concat([]string{"diff-tree", "-r"}, patchOptions(model.DiffQuery{}), []string{"then", "now", "--"})...)
	return files, err
}
