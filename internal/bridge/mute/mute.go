// Package mute keeps the classes of sessions that the person has muted, and
// marks their rows. Those from the config are given to it, and it stores the rest.
package mute

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

const (
	// Every update to a watcher lists the mutes, so their number and size are bounded.
	maxStored     = 100
	maxFolderSize = 4096
	maxNameSize   = 256
	// maxLinks is far more folders than sessions ever run in at once.
	maxLinks = 4096
)

// needNoAnswer are the states that need attention though the agent does not wait for the person.
var needNoAnswer = []model.State{model.StateBlocked, model.StateFailed, model.StateOrphan, model.StateDone}

// List is every mute. It is safe for concurrent use. [List.Mark], [List.All] and
// [List.Problem] never wait for the disk, and the other methods do.
type List struct {
	file file
	// changing orders the changes to the file, so that mu need not be kept during one.
	changing sync.Mutex

	mu                 sync.Mutex
	configured, stored []class
	problem            *model.Problem
	// links has the true path of each session's folder that is named through a link.
	links map[string]string
}

// Open returns the mutes that are stored at path. If that cannot be read there are none, and [List.Problem] says why.
func Open(path string) *List {
	l := &List{file: file(path), links: map[string]string{}}
	_, _ = l.load() // it keeps the error as the problem
	return l
}

// load reads the file afresh, so that one that was mended by hand is taken up, and a broken one is never overwritten.
func (l *List) load() ([]model.Mute, error) {
	mutes, err := l.file.read()
	classes := classesOf(mutes)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.problem = &model.Problem{Kind: model.ProblemMutes, Text: err.Error(), Since: time.Now()}
		return nil, err
	}
	l.stored, l.problem = classes, nil
	return mutes, nil
}

// Configure replaces the mutes that come from the config.
func (l *List) Configure(mutes []model.Mute) {
	classes := classesOf(mutes)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.configured = classes
}

// Add stores a mute, unless it is stored already, and returns once it is on disk.
func (l *List) Add(mute model.Mute) error {
	return l.change(mute, func(mutes []model.Mute, mute model.Mute) ([]model.Mute, error) {
		switch {
		case slices.ContainsFunc(mutes, sameAs(mute)):
			return mutes, nil
		case len(mutes) >= maxStored:
			return nil, fmt.Errorf("%w: there are %d mutes already; remove one first", model.ErrLimit, maxStored)
		default:
			return append(mutes, mute), nil
		}
	})
}

// Remove undoes [List.Add].
func (l *List) Remove(mute model.Mute) error {
	return l.change(mute, func(mutes []model.Mute, mute model.Mute) ([]model.Mute, error) {
		switch {
		case slices.ContainsFunc(mutes, sameAs(mute)):
			return slices.DeleteFunc(mutes, sameAs(mute)), nil
		case slices.ContainsFunc(l.All(), func(m model.Mute) bool { return m.InConfig && sameAs(mute)(m) }):
			return nil, fmt.Errorf("%w: config.toml mutes %s; remove its [[mute]] table there", model.ErrConflict, mute)
		default:
			return nil, fmt.Errorf("%w: there is no mute of %s", model.ErrNotFound, mute)
		}
	})
}

// change gives edit the stored mutes and this one in its usual form, and stores what it returns.
func (l *List) change(mute model.Mute, edit func([]model.Mute, model.Mute) ([]model.Mute, error)) error {
	mute, err := tidy(mute)
	if err != nil {
		return err
	}
	l.changing.Lock()
	defer l.changing.Unlock()
	mutes, err := l.load()
	if err != nil {
		return err
	}
	if mutes, err = edit(mutes, mute); err != nil {
		return err
	}
	if err := l.file.write(mutes); err != nil {
		return err
	}
	_, err = l.load()
	return err
}

// All returns the mutes, with the config's first.
func (l *List) All() []model.Mute {
	l.mu.Lock()
	defer l.mu.Unlock()
	var mutes []model.Mute
	for _, c := range slices.Concat(l.configured, l.stored) {
		mutes = append(mutes, c.Mute)
	}
	return mutes
}

// Problem returns why the stored mutes could not be read, or nil.
func (l *List) Problem() *model.Problem {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.problem
}

// FollowLinks looks up where a session's folder really is, for [List.Mark] to use later.
func (l *List) FollowLinks(folder string) {
	if !filepath.IsAbs(folder) || len(folder) > maxFolderSize {
		return
	}
	target := workspace.FollowLinks(filepath.Clean(folder))
	l.mu.Lock()
	defer l.mu.Unlock()
	if target == folder {
		delete(l.links, folder)
		return
	}
	if len(l.links) == maxLinks {
		clear(l.links) // a live session soon names its own again
	}
	l.links[folder] = target
}

// Mark returns a row with the first mute that covers it, if one does. Unless
// its agent waits for the person, such a row moves from Needs attention to Idle.
func (l *List) Mark(row model.Session) model.Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, classes := range [...][]class{l.configured, l.stored} {
		at := slices.IndexFunc(classes, func(c class) bool { return c.covers(row, l.links[row.Cwd]) })
		if at < 0 {
			continue
		}
		row.MutedBy = new(classes[at].Mute)
		if slices.Contains(needNoAnswer, row.State) && len(row.Requests) == 0 {
			row.Section = model.SectionIdle
		}
		break
	}
	return row
}

// tidy checks a mute that is to be stored, and returns its one usual form.
func tidy(mute model.Mute) (model.Mute, error) {
	switch mute.InConfig = false; {
	case mute == model.Mute{}:
		return mute, fmt.Errorf("%w: a mute needs a folder, an agent or an entrypoint", model.ErrInvalid)
	case len(mute.Folder) > maxFolderSize || len(mute.Agent) > maxNameSize || len(mute.Entrypoint) > maxNameSize:
		return mute, fmt.Errorf("%w: a mute's folder has at most %d bytes, and its other fields %d", model.ErrInvalid, maxFolderSize, maxNameSize)
	case mute.Folder == "":
		return mute, nil
	case !filepath.IsAbs(mute.Folder):
		return mute, fmt.Errorf("%w: a mute's folder must be a full path, not %q", model.ErrInvalid, mute.Folder)
	default:
		mute.Folder = filepath.Clean(mute.Folder)
		return mute, nil
	}
}

func sameAs(a model.Mute) func(model.Mute) bool {
	return func(b model.Mute) bool {
		return a.Folder == b.Folder && strings.EqualFold(string(a.Agent), string(b.Agent)) && strings.EqualFold(a.Entrypoint, b.Entrypoint)
	}
}
