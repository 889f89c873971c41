package start

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// maxRecent is how many recent folders are offered.
const maxRecent = 50

// reach is how far back the list of recent folders goes.
type reach int

const (
	unread reach = iota
	readingRows
	toRows
	toPastSessions
)

// syncRecent offers the folders that were started in, and then those of this machine's rows. Listing past sessions
// reads every transcript, so their folders follow only once the person looks for one, or if there is no other to offer.
func (f *folderField) syncRecent(env *screen.Env) tea.Cmd {
	var pastSessions func(context.Context) ([]model.PastSession, error)
	switch {
	case f.reach == unread:
		f.reach = readingRows
	case f.reach == toRows && (f.changed() || len(f.recent) <= 1):
		f.reach, pastSessions = toPastSessions, env.PastSessions
	default:
		return nil
	}
	started, used, mainCheckout := slices.Clone(env.Store.Starts.Folders), rowFolders(env), env.MainCheckout
	if f.reach == toPastSessions { // what is listed keeps its place, since the cursor may be on it
		started = slices.Clone(f.recent)
	}
	return loop.Call(env.Loop, func(ctx context.Context) ([]string, error) {
		if pastSessions != nil {
			past, _ := pastSessions(ctx) // the list is only a convenience, and resuming tells of the error
			for _, session := range past {
				used = append(used, session.Cwd)
			}
		}
		return projects(started, used, mainCheckout), nil
	}, func(folders []string, _ error) tea.Cmd {
		f.recent, f.reach = folders, max(f.reach, toRows)
		return nil
	})
}

func rowFolders(env *screen.Env) (folders []string) {
	for _, section := range []model.Section{model.SectionAttention, model.SectionWorking, model.SectionIdle, rowset.Muted} {
		for _, row := range env.Store.Rows.Shown(section) {
			if row.Machine == "" {
				folders = append(folders, row.Cwd)
			}
		}
	}
	return folders
}

// projects adds to recent each used folder that still exists, once. A worktree counts as its main checkout. It reads the disk.
func projects(recent, used []string, mainCheckout func(string) string) []string {
	seen := map[string]bool{}
	for _, folder := range used {
		if len(recent) >= maxRecent || seen[folder] {
			continue
		}
		if seen[folder] = true; !isFolder(folder) {
			continue
		}
		if mainCheckout != nil {
			folder = mainCheckout(folder)
		}
		if !slices.Contains(recent, folder) {
			recent = append(recent, folder)
		}
	}
	return recent
}
