package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/names"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Names puts what operators call sessions on their rows and records.
type Names struct {
	service *Service
	list    *names.List
}

// newNames reads the file under the service's lock, which nobody can be waiting for yet.
func newNames(s *Service, folder home.Home) *Names {
	list, err := names.Open(folder.Dir)
	if err != nil {
		s.drops.Count(health.Journal, err.Error())
	}
	return &Names{service: s, list: list}
}

// Rename gives a session a name, or with a blank one takes it back, and returns once that is on disk.
func (n *Names) Rename(key model.SessionKey, name string) error {
	s := n.service
	row, err := s.Rows.find(key)
	if err != nil {
		return err
	}
	if err := n.list.Set(row.Key(), name, func(key model.SessionKey) bool { return s.ownerOf(key).PID != 0 }); err != nil {
		return err
	}
	s.update(func(time.Time) { s.Rows.publishLocked(row.Key()) })
	return nil
}

func (n *Names) complete(row model.Session) model.Session {
	if name := n.list.Of(row.Key()); name != "" {
		row.Title, row.Project = name, row.Title
	}
	return row
}

// retitled is for a record as the board makes it, with its project's name.
func (n *Names) retitled(record model.Record) model.Record {
	if name := n.list.Of(sessionOf(record)); name != "" {
		record.Title, record.Project = name, record.Title
	}
	return record
}

func (n *Names) retitle(records []model.Record) {
	for i, record := range records {
		records[i] = n.retitled(record)
	}
}
