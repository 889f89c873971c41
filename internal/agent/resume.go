package agent

import (
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

// A Resumer is an agent that can open a past session again.
type Resumer interface {
	// ResumeCommand returns the command line to run in the session's folder. The id must pass [IsPlainID].
	ResumeCommand(id model.SessionID) []string
}

// A PastLister reads the agent's own files for the sessions that it could resume.
type PastLister interface {
	// PastSessions yields them newest first, with no Title. It leaves out subagents,
	// sessions in which nothing was said, and files that it cannot read.
	PastSessions(getenv Getenv) iter.Seq[model.PastSession]
}

const (
	// MaxHead is how far into a transcript its first prompt is looked for. That may hold a picture.
	MaxHead = 4 << 20

	maxIDLength = 128
)

// IsPlainID reports whether an id can go on a command line, where it must not be read as a flag or a path.
func IsPlainID(id model.SessionID) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return id != "" && len(id) <= maxIDLength && strings.Contains(alphanumeric, string(id[:1])) && strings.Trim(string(id), alphanumeric+"-_.") == ""
}

// Transcript is an open transcript.
type Transcript struct {
	io.ReaderAt
	Path string
	Size int64
}

// ReadPast yields the sessions that read finds in the files below dir that match a pattern. They
// come in the order of the files' times, newest first, and each is active at that time.
func ReadPast(dir, pattern string, read func(Transcript) (model.PastSession, bool)) iter.Seq[model.PastSession] {
	return func(yield func(model.PastSession) bool) {
		for _, path := range newestFirst(dir, pattern) {
			file, info, err := safefile.Open(path)
			if err != nil {
				continue
			}
			session, found := read(Transcript{file, path, info.Size()})
			file.Close()
			if session.Active = info.ModTime(); found && !yield(session) {
				return
			}
		}
	}
}

func newestFirst(dir, pattern string) (paths []string) {
	if !filepath.IsAbs(dir) { // as with no HOME, and our own folder is unrelated
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), pattern) // only a bad pattern is an error
	written := make(map[string]time.Time, len(names))
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil {
			paths, written[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths
}
