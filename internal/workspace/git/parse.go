package git

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
)

const (
	patchStart = "diff --git "
	noteBinary = "binary file"
)

// room is the memory that the patches of one diff share.
type room struct {
	// discard says that no patch is wanted.
	discard bool
	used    atomic.Int64
	refused atomic.Int32
}

func (r *room) take(size int) bool {
	if r.used.Add(int64(size)) <= maxTotalBytes {
		return true
	}
	r.used.Add(-int64(size))
	r.refused.Add(1)
	return false
}

func (r *room) giveBack(files []File) {
	for _, file := range files {
		r.used.Add(-int64(len(file.Patch)))
	}
}

func (r *room) notes() []string {
	if refused := int(r.refused.Load()); refused > 0 {
		return []string{fmt.Sprintf("the diff is over %d MB, so the lines of %s are left out", maxTotalBytes>>20, countFiles(refused))}
	}
	return nil
}

// parser splits git's output into files. It counts every line, but keeps only what there is room for.
type parser struct {
	room *room
	// oldVersion gives a file's version in the base, and whether the file was asked for.
	oldVersion func(Path) (Version, bool)
	files      []File

	// These are of the file being read.
	file            File
	text            []byte
	size            int
	inBody, deleted bool
}

func parsePatches(out *bufio.Reader, room *room, oldVersion func(Path) (Version, bool)) ([]File, error) {
	p := parser{room: room, oldVersion: oldVersion}
	for midLine := false; ; {
		line, err := out.ReadSlice('\n')
		if len(line) > 0 && !midLine {
			p.readLine(line)
		}
		if p.size += len(line); p.size <= maxPatchBytes && !room.discard {
			p.text = append(p.text, line...)
		}
		if midLine = errors.Is(err, bufio.ErrBufferFull); err != nil && !midLine {
			p.endFile()
			return p.files, ignoreEOF(err)
		}
	}
}

func (p *parser) readLine(line []byte) {
	switch {
	case line[0] == 'd' && bytes.HasPrefix(line, []byte(patchStart)):
		// Both names are the same, unless later lines tell of a rename.
		names := strings.TrimSuffix(string(line[len(patchStart):]), "\n")
		name := Path(strings.TrimPrefix(unquote(names[:len(names)/2]), "a/"))
		// A file that changes its type has two patches, one to delete it and one to add it.
		if name != p.file.Path || !p.deleted {
			p.endFile()
		}
		p.file.Path, p.inBody, p.deleted = name, false, false
	case !p.inBody:
		p.readHeader(strings.TrimSuffix(string(line), "\n"))
	case line[0] == '+':
		p.file.Added++
	case line[0] == '-':
		p.file.Removed++
	}
}

func (p *parser) readHeader(line string) {
	var rest string
	has := func(prefix string) (ok bool) { rest, ok = strings.CutPrefix(line, prefix); return ok }
	switch {
	case has("@@ "):
		p.inBody = true
	case has("GIT binary patch"), has("Binary files "):
		p.inBody, p.file.binary = true, true // no line of a binary patch starts with a sign
	case has("deleted file mode "):
		p.deleted = true
	case has("new file mode "), has("new mode "):
		p.file.New.Mode = rest
	case has("rename from "):
		p.file.OldPath = Path(unquote(rest))
	case has("rename to "):
		p.file.Path = Path(unquote(rest))
	case has("index "):
		_, rest, _ = strings.Cut(rest, "..")
		p.file.New.ID, _, _ = strings.Cut(rest, " ")
	}
}

// unquote undoes git's quoting, whose escapes are all Go's too.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func (p *parser) endFile() {
	file := p.file
	if old, asked := p.oldVersion(file.source()); asked {
		// The header leaves out whatever has stayed the same.
		file.Old, file.New = old, Version{cmp.Or(file.New.Mode, old.Mode), cmp.Or(file.New.ID, old.ID)}
		if p.deleted {
			file.New = Version{}
		}
		file.Note = describe(file.Old, file.New)
		if file.binary {
			file.note(noteBinary)
		}
		switch {
		case p.size > maxPatchBytes:
			file.note(fmt.Sprintf("too large to show (%d MB of changes)", p.size>>20))
		case p.room.discard:
		case p.room.take(p.size):
			file.Patch, file.Text = bytes.Clone(p.text), !file.binary
		default:
			file.note("not shown, since the whole diff is too large")
		}
		p.files = append(p.files, file)
	}
	p.file, p.text, p.size, p.deleted = File{}, p.text[:0], 0, false
}

// describe says what the lines of a patch do not.
func describe(before, after Version) string {
	switch {
	case before.exists() && after.exists() && kind(before) != kind(after):
		return "was a " + kind(before) + ", and is now a " + kind(after)
	case before.exists() && after.exists() && before.Mode != after.Mode:
		return "mode changed from " + before.Mode[len(before.Mode)/2:] + " to " + after.Mode[len(after.Mode)/2:]
	case kind(cmp.Or(after, before)) != "file":
		return kind(cmp.Or(after, before))
	default:
		return ""
	}
}

func kind(v Version) string {
	switch v.Mode {
	case modeLink:
		return "symbolic link"
	case modeSubmodule:
		return "submodule"
	default:
		return "file"
	}
}
