package bridge

import (
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Names keeps what operators call sessions.
type Names struct{ service *Service }

func newNames(s *Service, _ home.Home) *Names { return &Names{service: s} }

func (n *Names) complete(row model.Session) model.Session { return row }
