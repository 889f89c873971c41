package worktree

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
)

// moveFile is the record of a move, in git's folder for the checkout.
const moveFile = "agenttui-move.json"

const (
	// maxHalfWritten is the size of the largest file that is read to see whether git left it half written.
	maxHalfWritten = 64 << 20
	// blockSize tells a write that failed, which ends with a block, from a person who has deleted the last lines.
	blockSize = 512
)

var errBaseMoved = errors.New("the base has moved")

// move takes a branch from one commit to another. It is recorded while a checkout's files are between the two.
type move struct {
	Branch string         `json:"branch"`
	From   gitrecord.Hash `json:"from"`
	To     gitrecord.Hash `json:"to"`
}

// outcome asks the branch itself how a move that failed has ended, since git may have been stopped just after it made it.
func (m move) outcome(ctx context.Context, git runner, failure error) error {
	if failure == nil {
		return nil
	}
	ctx, cancel := undoing(ctx)
	defer cancel()
	switch tip, err := git.resolve(ctx, branchPrefix+m.Branch); {
	case err != nil, tip == string(m.From):
		return failure
	case tip == string(m.To):
		return nil
	default:
		return errBaseMoved
	}
}

// moveWithFiles moves the branch that is checked out, and the files with it. Git locks the branch first, so that
// neither a commit nor a hook's refusal can come between the two, as they can in `git merge --ff-only`.
func (c *checkout) moveWithFiles(ctx context.Context, m move, reason string) error {
	incoming, err := diff(ctx, c.plumbing, "diff-tree", string(m.From), string(m.To))
	if err != nil {
		return err
	}
	if err := c.checkTarget(ctx, base{m.Branch, string(m.From)}, incoming); err != nil {
		return err
	}
	if err := refresh(ctx, c.git); err != nil {
		return err
	}
	err = m.whileLocked(ctx, c.git, reason, func() error {
		if branch, err := c.git.branch(ctx); err != nil || branch != m.Branch {
			return cmp.Or(err, fmt.Errorf("%s no longer has %s checked out; try again", c.root, m.Branch))
		}
		if err := gitrecord.Write(c.gitPath(moveFile), m); err != nil {
			return err
		}
		return c.git.run(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", string(m.From), string(m.To))
	})
	ctx, cancel := undoing(ctx)
	defer cancel()
	return errors.Join(err, c.settleMove(ctx))
}

// whileLocked calls step with the branch locked at From, and moves it if step succeeds. If this process dies, git lets go of it unmoved.
func (m move) whileLocked(ctx context.Context, git runner, reason string, step func() error) error {
	cmd, stderr := git.command(ctx, "update-ref", "-m", reason, "-z", "--stdin")
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr); err != nil {
		return fmt.Errorf("start git: %w", err)
	}
	if err := cmd.Start(); err != nil {
		return explain(ctx, "update-ref", err, stderr)
	}
	fmt.Fprintf(input, "start\x00update %s\x00%s\x00%s\x00prepare\x00", branchPrefix+m.Branch, m.To, m.From)
	var stepErr error
	locked := false
	for lines := bufio.NewScanner(output); !locked && lines.Scan(); {
		locked = lines.Text() == "prepare: ok"
	}
	if locked {
		if stepErr = step(); stepErr == nil {
			fmt.Fprint(input, "commit\x00")
		}
	}
	input.Close()
	err := cmp.Or(stepErr, explain(ctx, "update-ref", cmd.Wait(), stderr))
	if err == nil && !locked {
		return fmt.Errorf("git did not lock %s", m.Branch)
	}
	return err
}

// leftByMove returns the changes of a move that was recorded here and never made, some of which may be in the files.
func (c *checkout) leftByMove(ctx context.Context) (changes, error) {
	m, err := c.unmadeMove(ctx)
	if m == nil {
		return nil, err
	}
	return diff(ctx, c.plumbing, "diff-tree", string(m.From), string(m.To))
}

func (c *checkout) unmadeMove(ctx context.Context) (*move, error) {
	m, err := gitrecord.Read[move](c.gitPath(moveFile))
	if m == nil {
		return nil, err
	}
	head, err := c.head(ctx)
	if err != nil || head != string(m.From) {
		return nil, err
	}
	// It may have been made, and then undone by the user.
	if slices.ContainsFunc(c.reflog(ctx, branchPrefix+m.Branch), func(entry reflogEntry) bool { return entry.commit == string(m.To) }) {
		return nil, nil
	}
	// Git clears away, in time, a commit that no branch took.
	if to, err := c.git.resolve(ctx, string(m.To)+"^{commit}"); to == "" {
		return nil, err
	}
	return m, nil
}

// settleMove drops the record of a move. If the branch never moved, it first puts the files back.
func (c *checkout) settleMove(ctx context.Context) error {
	m, err := c.unmadeMove(ctx)
	if err != nil {
		return err
	}
	if m != nil {
		if err := c.putBack(ctx, *m); err != nil {
			return fmt.Errorf("%s has some files of a landing that did not finish, which the next landing puts back: %w", c.root, err)
		}
	}
	os.Remove(c.gitPath(moveFile))
	return nil
}

// putBack undoes what a move did to the index and the files. It leaves alone a file that anyone has edited since.
func (c *checkout) putBack(ctx context.Context, m move) error {
	incoming, diffErr := diff(ctx, c.plumbing, "diff-tree", string(m.From), string(m.To))
	same, err := c.sameAs(ctx, string(m.To))
	if err = cmp.Or(diffErr, err); err != nil {
		return err
	}
	paths := incoming.paths()
	// With no paths, the reset would be of them all.
	if len(paths) == 0 {
		return nil
	}
	git := c.plumbing.withEnv("GIT_LITERAL_PATHSPECS=1")
	if err := git.withPaths(paths).run(ctx, "reset", "--quiet", string(m.From), "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return err
	}
	moved := setOf(paths)
	c.deleteFiles(slices.DeleteFunc(same, func(name string) bool { return !moved[name] }))
	changed, err := diff(ctx, git, "diff-files")
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(changed.with("M"), incoming.with("A")) {
		if moved[name] && c.isHalfWritten(ctx, m, name) {
			c.deleteFiles([]string{name})
		}
	}
	missing, err := diff(ctx, git, "diff-files")
	if err != nil {
		return err
	}
	restore := slices.DeleteFunc(missing.with("D"), func(name string) bool { return !moved[name] || workspace.Exists(c.path(name)) })
	return git.withPaths(restore).run(ctx, "checkout-index", "--index", "-z", "--stdin")
}

// isHalfWritten reports whether a file has only the start of what one of a move's commits has, as a full disk or a kill leaves it.
func (c *checkout) isHalfWritten(ctx context.Context, m move, name string) bool {
	start, err := safefile.ReadFile(c.path(name), maxHalfWritten)
	return err == nil && len(start)%blockSize == 0 && slices.ContainsFunc([]gitrecord.Hash{m.To, m.From}, func(commit gitrecord.Hash) bool {
		whole, err := c.plumbing.text(ctx, "cat-file", "--filters", string(commit)+":"+name)
		return err == nil && strings.HasPrefix(whole, string(start))
	})
}

// deleteFiles deletes files, and the folders that this leaves empty. What cannot be deleted stays, as does a submodule that has files.
func (c *checkout) deleteFiles(names []string) {
	for _, name := range names {
		for name != "." && os.Remove(c.path(name)) == nil {
			name = filepath.Dir(name)
		}
	}
}
