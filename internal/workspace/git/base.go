package git

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
)

const (
	localPrefix  = "refs/heads/"
	remotePrefix = "refs/remotes/"
	lastCommit   = "the last commit"
)

// base is what the working tree is compared with.
type base struct {
	commit, name string
	notes        []string
}

type ref struct {
	commit, target string
	checkedOut     bool
}

// branches are the refs among which the default branch is looked for, by full name.
type branches map[string]ref

// usualNames are tried in order where no remote names its default branch.
func usualNames() []string { return []string{"main", "master", "trunk", "develop"} }

// findBase returns the newest commit that HEAD shares with the default branch, here or on
// a remote, so that neither a stale nor an unpushed copy adds others' commits to the work.
func (r *repository) findBase(ctx context.Context) (base, error) {
	all, err := r.readBranches(ctx)
	if err != nil {
		return base{}, err
	}
	name, copies := all.defaultBranch()
	if len(copies) == 0 {
		return r.headAsBase(ctx, "no default branch was found")
	}
	// On the default branch itself, the work is what has not been pushed.
	var notes []string
	if own := all[copies[0]]; own.checkedOut {
		if copies = copies[1:]; len(copies) == 0 {
			return base{own.commit, lastCommit, []string{"the work is on " + name + " itself, so only what is not committed is shown"}}, nil
		}
		notes = []string{"the work is on " + name + " itself, so only what is not pushed is shown"}
	}
	name = strings.TrimPrefix(strings.TrimPrefix(copies[0], localPrefix), remotePrefix)
	var tips []string
	for _, copied := range copies {
		tips = append(tips, all[copied].commit)
	}
	commit, err := r.mergeBase(ctx, "HEAD", tips)
	if err != nil {
		why := "no commit in common with " + name + " was found"
		if !isNo(err) {
			why += " (" + err.Error() + ")"
		} else if shallow, _ := r.refs.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			why += " (the clone is shallow)"
		}
		return r.headAsBase(ctx, why)
	}
	// While the default branch is being merged in, its changes are in the files already.
	if workspace.Exists(filepath.Join(r.gitDir, "MERGE_HEAD")) {
		merged, err := r.mergeBase(ctx, "MERGE_HEAD", tips)
		if err == nil && r.isAncestor(ctx, commit, merged) {
			commit = merged
		}
	}
	return r.pastSquash(ctx, base{commit, name, notes}, tips), nil
}

// pastSquash moves a base past the work that has been squashed into one of the default branch's tips.
// A record that cannot be read only makes the diff show more.
func (r *repository) pastSquash(ctx context.Context, from base, tips []string) base {
	squash, _ := gitrecord.LastSquash(r.gitDir, func(s gitrecord.Squash) bool {
		return r.isAncestor(ctx, from.commit, string(s.Head)) && r.isAncestor(ctx, string(s.Head), "HEAD") &&
			slices.ContainsFunc(tips, func(tip string) bool { return r.isAncestor(ctx, string(s.Commit), tip) })
	})
	if squash != nil {
		from.commit, from.notes = string(squash.Head), append(from.notes, "what has been squashed into "+from.name+" is not shown")
	}
	return from
}

func (r *repository) isAncestor(ctx context.Context, older, newer string) bool {
	return r.refs.run(ctx, "merge-base", "--is-ancestor", older, newer) == nil
}

// isRebasing reports whether a rebase has stopped part of the way through the branch's commits.
func (r *repository) isRebasing() bool {
	return workspace.Exists(filepath.Join(r.gitDir, "rebase-merge")) || workspace.Exists(filepath.Join(r.gitDir, "rebase-apply", "rebasing"))
}

func (r *repository) mergeBase(ctx context.Context, commit string, tips []string) (string, error) {
	return r.refs.line(ctx, append([]string{"merge-base", commit}, tips...)...)
}

func (r *repository) headAsBase(ctx context.Context, why string) (base, error) {
	commit, err := r.refs.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	if !isNo(err) {
		return base{commit, lastCommit, []string{why + ", so only what is not committed is shown"}}, err
	}
	emptyTree, err := r.refs.line(ctx, "hash-object", "-t", "tree", "--stdin")
	return base{emptyTree, "an empty repository", []string{"there are no commits yet, so every file is new"}}, err
}

func (r *repository) readBranches(ctx context.Context) (branches, error) {
	args := []string{"for-each-ref", "--format=%(HEAD)%00%(refname)%00%(objectname)%00%(symref)", localPrefix, remotePrefix + "*/HEAD"}
	for _, name := range usualNames() {
		args = append(args, remotePrefix+"*/"+name)
	}
	all := branches{}
	return all, r.refs.each(ctx, '\n', func(line string) {
		if fields := strings.Split(line, "\x00"); len(fields) == 4 {
			all[fields[1]] = ref{checkedOut: fields[0] == "*", commit: fields[2], target: fields[3]}
			if fields[3] != "" && strings.HasPrefix(fields[3], remotePrefix) {
				all[fields[3]] = ref{commit: fields[2]}
			}
		}
	}, args...)
}

// defaultBranch returns its short name, and the full names of its copies with the local one first.
func (b branches) defaultBranch() (name string, copies []string) {
	remotes := b.remotes()
	var names []string
	for _, remote := range remotes {
		if name, ok := strings.CutPrefix(b[remote+"HEAD"].target, remote); ok {
			names = append(names, name)
		}
	}
	for _, name := range append(names, usualNames()...) {
		for _, prefix := range append([]string{localPrefix}, remotes...) {
			if _, exists := b[prefix+name]; exists {
				copies = append(copies, prefix+name)
			}
		}
		if len(copies) > 0 {
			return name, copies
		}
	}
	return "", nil
}

// remotes returns the prefixes of origin and upstream, or failing those of the others.
// A remote for deploying or for backups may have any work on its default branch.
func (b branches) remotes() []string {
	found := map[string]bool{}
	for name := range b {
		if rest, ok := strings.CutPrefix(name, remotePrefix); ok {
			remote, _, _ := strings.Cut(rest, "/")
			found[remotePrefix+remote+"/"] = true
		}
	}
	usual := []string{remotePrefix + "origin/", remotePrefix + "upstream/"}
	if slices.ContainsFunc(usual, func(prefix string) bool { return found[prefix] }) {
		return usual
	}
	return slices.Sorted(maps.Keys(found))
}
