package bridge

import (
	"path/filepath"

	"github.com/agenttui/agenttui/internal/setup/home"
)

// Landings lands or discards the work in sessions' worktrees.
type Landings struct {
	service *Service
	// setAside is where the ignored files of removed worktrees go.
	setAside string
}

func newLandings(s *Service, folder home.Home) *Landings {
	return &Landings{service: s, setAside: filepath.Join(folder.Dir, "set-aside")}
}
