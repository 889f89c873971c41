package mute

import (
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// class is a mute that is ready to be matched without a look at the disk.
type class struct {
	model.Mute
	// target is the folder with its links followed.
	target string
}

func classesOf(mutes []model.Mute) []class {
	classes := make([]class, len(mutes))
	for i, mute := range mutes {
		if classes[i].Mute = mute; mute.Folder != "" {
			classes[i].target = workspace.FollowLinks(mute.Folder)
		}
	}
	return classes
}

// covers reports whether a row is of the class. trueCwd is where the row's folder leads, if it has a link.
func (c class) covers(row model.Session, trueCwd string) bool {
	return (c.Agent == "" || strings.EqualFold(string(c.Agent), string(row.Agent))) &&
		(c.Entrypoint == "" || strings.EqualFold(c.Entrypoint, row.Entrypoint)) &&
		(c.Folder == "" || isWithin(c.Folder, row.Cwd) || isWithin(c.target, row.Cwd) || isWithin(c.target, trueCwd))
}

func isWithin(folder, path string) bool {
	rest, found := strings.CutPrefix(filepath.Clean(path), folder)
	return found && (rest == "" || rest[0] == '/' || folder == "/")
}
