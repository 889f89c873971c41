package start

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/worktree"
)

const maxNoteBytes = 64 << 10

// unusedNote is a file that says that a plan's worktree was made, and that no agent started in it.
// Without it, a second try after a failed set-up would be told that the branch exists.
type unusedNote struct{ path, branch string }

func noteOf(h home.Home, plan worktree.Plan) unusedNote {
	sum := sha256.Sum256([]byte(workspace.FollowLinks(plan.Dir) + "\x00" + plan.Branch))
	return unusedNote{filepath.Join(h.Dir, "unused-worktrees", fmt.Sprintf("%x.json", sum[:12])), plan.Branch}
}

func (n unusedNote) leave(made worktree.Created) error {
	data, err := json.Marshal(made)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(n.path), 0o700)
	}
	if err == nil {
		err = safefile.Replace(n.path, data)
	}
	if err != nil {
		return fmt.Errorf("another try needs another branch, since the worktree could not be noted: %w", err)
	}
	return nil
}

// take returns the worktree if it is still there. Of two starts at once, the one that removes the note gets it.
func (n unusedNote) take() (made worktree.Created, found bool) {
	data, err := safefile.ReadFile(n.path, maxNoteBytes)
	if err != nil || os.Remove(n.path) != nil || json.Unmarshal(data, &made) != nil {
		return worktree.Created{}, false
	}
	// A reftable repository does not show its branch.
	facts := workspace.Describe(made.Root)
	return made, workspace.Root(made.Root) == made.Root && facts.Worktree != "" && (facts.Branch == n.branch || facts.Branch == "")
}
