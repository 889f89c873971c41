package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
)

const (
	discardedPrefix = "refs/agenttui/discarded/"
	// discardedLayout ends the name of a ref. It is fine enough to put two discards in order.
	discardedLayout = "20060102-150405.000"
)

// Discarded is work that [Recover] can bring back.
type Discarded struct {
	// Name tells it from others of the same branch. Ref is the ref that holds it.
	Name string `json:"name"`
	Ref  string `json:"ref"`
	// Branch is empty if none was checked out.
	Branch string `json:"branch,omitempty"`
	// Worktree is where it was, and where it comes back.
	Worktree string    `json:"worktree"`
	Time     time.Time `json:"time"`

	record removal
}

// heads returns HEAD's commit, and those of a merge or a rebase under way, which would go with git's folder for the worktree.
func (c *checkout) heads(head string) []gitrecord.Hash {
	all := []gitrecord.Hash{gitrecord.Hash(head)}
	for _, file := range []string{"MERGE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"} {
		for commit := range strings.FieldsSeq(readGitFile(c.gitPath(file))) {
			all = append(all, gitrecord.Hash(commit))
		}
	}
	return all
}

// keep makes the ref that holds a worktree's work. Its commit is laid out as a stash is,
// with the files as its tree and the branch and the index as its parents, so plain git can read it too.
func (c *checkout) keep(ctx context.Context, record removal) (ref string, err error) {
	var parents []string
	for _, head := range record.Heads {
		parents = append(parents, string(head))
	}
	index, err := commitTree(ctx, c.plumbing, string(record.Staged), "The index of "+record.name(), parents...)
	if err != nil {
		return "", err
	}
	body, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return "", fmt.Errorf("describe the work: %w", err)
	}
	commit, err := commitTree(ctx, c.plumbing, string(record.Tree), fmt.Sprintf("Discard %s\n\n%s\n", record.name(), body), string(record.Tip), index)
	if err != nil {
		return "", err
	}
	ref = discardedPrefix + folderName(record.Branch) + "-" + time.Now().UTC().Format(discardedLayout)
	return ref, c.git.run(ctx, "update-ref", ref, commit, "")
}

// ListDiscarded returns the discarded work of the repository that contains a folder, from the newest back.
func ListDiscarded(ctx context.Context, dir string) ([]Discarded, error) {
	repo, err := findRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	return repo.discarded(ctx)
}

func (r repository) discarded(ctx context.Context) (all []Discarded, err error) {
	entries, err := r.git.list(ctx, "for-each-ref", "--format=%00%(refname) %(contents:body)", discardedPrefix)
	for _, entry := range entries {
		ref, body, _ := strings.Cut(entry, " ")
		var record removal
		when, timeErr := time.Parse(discardedLayout, ref[max(0, len(ref)-len(discardedLayout)):])
		if cmp.Or(timeErr, json.Unmarshal([]byte(body), &record)) != nil {
			continue // somebody else made this ref
		}
		all = append(all, Discarded{strings.TrimPrefix(ref, discardedPrefix), ref, record.Branch, record.Root, when.Local(), record})
	}
	slices.SortFunc(all, func(a, b Discarded) int { return b.Time.Compare(a.Time) })
	return all, err
}

// findDiscarded returns the work with a name or a ref, or else the newest of a branch.
func (r repository) findDiscarded(ctx context.Context, name string) (Discarded, error) {
	all, err := r.discarded(ctx)
	if err != nil {
		return Discarded{}, err
	}
	var names []string
	for _, work := range all {
		if name == work.Name || name == work.Ref || name == work.record.name() {
			return work, nil
		}
		names = append(names, work.record.name())
	}
	if len(all) == 0 {
		return Discarded{}, fmt.Errorf("%s has no discarded work", r.name())
	}
	return Discarded{}, fmt.Errorf("%s has no discarded work named %q, only %s", r.name(), name, named(names))
}
