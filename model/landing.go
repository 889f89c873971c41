package model

import (
	"cmp"
	"fmt"
	"strings"
)

// Landing is how a session's worktree stands, before its work is landed or discarded.
// Pass its text through [Line] or [Text] before it reaches a terminal.
type Landing struct {
	// Worktree is the top of the worktree, and Branch what it has checked out, if any.
	Worktree string `json:"worktree"`
	Branch   string `json:"branch"`
	// Base is the branch that the work would go into, if there is one.
	Base string `json:"base"`
	// Commits counts those that the base lacks, and Loose the files with changes that are not committed.
	Commits int `json:"commits"`
	Loose   int `json:"loose"`
	// Landed says that the base has all the work, so that the worktree can be removed with no loss.
	Landed bool `json:"landed"`
	// Message is the commit message that is used if none is given.
	Message string `json:"message,omitempty"`
	// Conflicts are the files that would not merge.
	Conflicts []string `json:"conflicts,omitempty"`
	// Ignored are the first of the ignored files and folders, which a removal moves aside.
	Ignored []string `json:"ignored,omitempty"`
	// CannotLand says why the work cannot be landed now, and CannotRemove why the worktree cannot be removed or discarded.
	CannotLand   string `json:"cannot_land,omitempty"`
	CannotRemove string `json:"cannot_remove,omitempty"`
	// Digest changes whenever the worktree's work or its base does.
	Digest string `json:"digest"`
}

// Name is what a sentence calls the work.
func (l Landing) Name() string { return cmp.Or(l.Branch, "the detached HEAD") }

// Summary says in a few words how much work there is.
func (l Landing) Summary() string {
	count := func(n int, noun string) string {
		if n == 1 {
			return "1 " + noun
		}
		return fmt.Sprintf("%d %ss", n, noun)
	}
	switch {
	case l.Landed:
		return "nothing that " + l.Base + " lacks"
	case l.Base == "":
		return count(l.Loose, "loose file") + ", and any commits"
	case l.Commits == 0 && l.Loose == 0: // git has stopped part of the way, as CannotLand says
		return "not known"
	default:
		return count(l.Commits, "commit") + ", " + count(l.Loose, "loose file")
	}
}

// WhereAfterStop says where the work is, whatever part of an action was done before it was stopped.
func (l Landing) WhereAfterStop(action LandingAction) string {
	switch action {
	case LandingDiscard:
		return "Nothing is lost: the work is in " + l.Worktree + ", or else 'agenttui discard --undo' in the repository lists it."
	case LandingRemove:
		return "Nothing is lost: " + l.Base + " has the work, and ignored files are in " + l.Worktree + " or set aside."
	default:
		return "Nothing is lost: the work is in " + l.Worktree + ", and may have reached " + l.Base + "."
	}
}

// RebaseMessage returns a message that asks the session's agent to resolve the conflicts.
func (l Landing) RebaseMessage() string {
	const maxFiles = 20
	files := strings.Join(l.Conflicts[:min(len(l.Conflicts), maxFiles)], ", ")
	if len(l.Conflicts) > maxFiles {
		files += " and more"
	}
	return Line("Your work conflicts with " + l.Base + " in " + files + ". Commit it, rebase this branch onto the local branch " + l.Base +
		", resolve the conflicts and check that it still works. Do not merge or push.")
}

// LandingAction is what to do with a worktree.
type LandingAction string

// The actions. The last two end the session.
const (
	// LandingMerge commits what is loose, and merges the branch into its base.
	LandingMerge LandingAction = "merge"
	// LandingSquash commits what is loose, and adds the work to the base as one commit.
	LandingSquash LandingAction = "squash"
	// LandingRemove removes a worktree, and its branch, once the base has all its work.
	LandingRemove LandingAction = "remove"
	// LandingDiscard removes them whatever the base has, and keeps the work under a ref.
	LandingDiscard LandingAction = "discard"
)

// Removes reports whether the action removes the worktree, and so ends its session.
func (a LandingAction) Removes() bool { return a == LandingRemove || a == LandingDiscard }

// LandingOrder asks for one action on a worktree.
type LandingOrder struct {
	Action LandingAction `json:"action"`
	// Message is that of the commits that a merge or a squash makes.
	Message string `json:"message,omitempty"`
	// Digest, if set, is that of the [Landing] that was shown. The order is refused if it has changed.
	Digest string `json:"digest,omitempty"`
}

// LandingResult says where things are after an order.
type LandingResult struct {
	// Commit is the base's new tip, after a merge or a squash.
	Commit string `json:"commit,omitempty"`
	// Ref holds discarded work, with what was not committed.
	Ref string `json:"ref,omitempty"`
	// SetAside is the folder that the worktree's ignored files were moved to.
	SetAside string `json:"set_aside,omitempty"`
	// Undo is the shell command that brings discarded work back, on the session's machine.
	Undo string `json:"undo,omitempty"`
	// Notes are sentences for the person: what was done, and where things went.
	Notes []string `json:"notes"`
}
