package git

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

// Changes is how a working tree differed from a commit at one moment. Together with
// that commit it gives the files as they were, so it can be stored for [Since].
type Changes struct {
	Root Path `json:"root"`
	// Base is the commit, or the empty tree before the first one.
	Base     string `json:"base"`
	BaseName string `json:"-"`
	Files    []File `json:"files"`
	// Partial says that some files could not be listed.
	Partial bool     `json:"partial,omitempty"`
	Notes   []string `json:"-"`
}

// File is the change to one file.
type File struct {
	Path    Path    `json:"path"`
	OldPath Path    `json:"old_path,omitempty"`
	Old     Version `json:"old,omitzero"`
	New     Version `json:"new,omitzero"`
	Added   int     `json:"-"`
	Removed int     `json:"-"`
	Patch   []byte  `json:"patch,omitempty"`
	// Text says that the lines of Patch lead from Old to New.
	Text bool   `json:"text,omitempty"`
	Note string `json:"note,omitempty"`

	binary bool
}

// Version is one state of a file. It is zero where there is no file.
type Version struct {
	Mode string `json:"mode"`
	// ID is git's hash of the content. A file that was not read has its size and time instead.
	ID string `json:"id"`
}

// The modes that git gives to what it tracks.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

func (v Version) exists() bool { return v.Mode != "" }

// Path is a file's name, in whatever encoding it has.
type Path string

// MarshalText quotes the name, since JSON would replace what is not UTF-8.
func (p Path) MarshalText() ([]byte, error) { return strconv.AppendQuote(nil, string(p)), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(string(text))
	*p = Path(name)
	return err
}

// shown keeps two names apart that JSON would make the same.
func (p Path) shown() string {
	if utf8.ValidString(string(p)) {
		return string(p)
	}
	return strconv.Quote(string(p))
}

// source is the file's name in the base.
func (f *File) source() Path { return cmp.Or(f.OldPath, f.Path) }

func (f *File) note(text string) {
	if f.Note != "" {
		f.Note += "; "
	}
	f.Note += text
}

func (f *File) status() model.FileStatus {
	switch {
	case f.OldPath != "":
		return model.FileRenamed
	case !f.Old.exists():
		return model.FileAdded
	case !f.New.exists():
		return model.FileDeleted
	default:
		return model.FileModified
	}
}

// Diff returns the changes as a client sees them.
func (c Changes) Diff(query model.DiffQuery) model.Diff {
	diff := model.Diff{Base: c.BaseName, Notes: c.Notes, Files: make([]model.FileDiff, len(c.Files))}
	for i, file := range c.Files {
		diff.Files[i] = model.FileDiff{
			Path: file.Path.shown(), OldPath: file.OldPath.shown(), Status: file.status(),
			Added: file.Added, Removed: file.Removed, Note: file.Note,
		}
		if !query.Stat {
			sum := sha256.Sum256([]byte(file.New.Mode + " " + file.New.ID))
			diff.Files[i].Patch, diff.Files[i].Digest = file.Patch, hex.EncodeToString(sum[:12])
		}
	}
	return diff
}

// Look names this state of the files.
func (c Changes) Look() model.LookID {
	sum := sha256.New()
	fmt.Fprintf(sum, "%s\x00%s\x00", c.Root, c.Base)
	for _, file := range c.Files {
		fmt.Fprintf(sum, "%s\x00%s\x00%s %s\x00", file.Path, file.OldPath, file.New.Mode, file.New.ID)
	}
	return model.LookID(hex.EncodeToString(sum.Sum(nil)[:12]))
}

// Size is about how many bytes the changes take in memory.
func (c Changes) Size() (size int) {
	const perFile = 300
	for _, file := range c.Files {
		size += perFile + len(file.Path) + len(file.Patch)
	}
	return size
}
