package model

// DiffStat counts a session's work: the files and lines that differ from its base.
type DiffStat struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// FileStatus says what happened to a file.
type FileStatus string

// The statuses of a file.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// FileDiff is the change to one file.
type FileDiff struct {
	// Path is from the top of the repository, and OldPath is set for a renamed file.
	// A name that is not UTF-8 is given in quotes, with escapes.
	Path    string     `json:"path"`
	OldPath string     `json:"old_path,omitempty"`
	Status  FileStatus `json:"status"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	// Patch is the file's part of a unified diff, header included. It is bytes, since a file need not be UTF-8.
	// It is empty for a file that cannot be compared or is too large, and Note then says so.
	Patch []byte `json:"patch,omitempty"`
	// Note says what the lines do not: that the file is binary, too large or a submodule, or that its mode changed.
	Note string `json:"note,omitempty"`
	// Digest changes whenever the file does, and is the same whatever the query. It is empty with [DiffQuery.Stat].
	Digest string `json:"digest,omitempty"`
}

// DiffQuery says how much of a diff is wanted.
type DiffQuery struct {
	// Stat leaves out the patches.
	Stat bool `json:"stat,omitempty"`
	// SinceLook compares with the files as they were at the last look, and not with the base.
	SinceLook bool `json:"since_look,omitempty"`
	// Binary gives a binary file the patch that `git apply` needs, in place of a line that says that it differs.
	Binary bool `json:"binary,omitempty"`
}

// LookID names the state of the files that a [Diff] showed.
type LookID string

// Diff is a session's whole work: from the merge base with the default branch
// to the working tree, untracked files included.
type Diff struct {
	// Base says in words what the files are compared with, such as "main".
	Base  string     `json:"base"`
	Files []FileDiff `json:"files"`
	// Notes say what is missing and why, and whether other sessions share the folder.
	Notes []string `json:"notes,omitempty"`
	// Look is empty with [DiffQuery.Stat].
	Look LookID `json:"look,omitempty"`
	// SinceLook says that the files are compared with the last look. It is false,
	// whatever the query, if there has been none or it can no longer be used.
	SinceLook bool `json:"since_look,omitempty"`
}

// Stat adds up the files.
func (d Diff) Stat() DiffStat {
	stat := DiffStat{Files: len(d.Files)}
	for _, file := range d.Files {
		stat.Added += file.Added
		stat.Removed += file.Removed
	}
	return stat
}
