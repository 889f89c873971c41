package bridge

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/work"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// subject is a session whose work is asked for. It has a row, or has exited and is on the timeline.
type subject struct {
	key             model.SessionKey
	cwd, transcript string
}

func (s subject) tracked() work.Subject {
	return work.Subject{Key: s.key, Cwd: s.cwd, Transcript: s.transcript}
}

func (r *Rows) findSubject(prefix model.SessionKey) (found subject, err error) {
	s := r.service
	s.spool.Drain()
	err = s.try(func(time.Time) error {
		key, err := s.board.FindSession(prefix)
		facts := s.board.Facts(key)
		if row, _ := s.board.Row(key); row.Refused {
			facts = model.Facts{} // they are only a stranger's word
		}
		found = subject{key: key, cwd: facts.Cwd, transcript: facts.Transcript}
		return err
	})
	if errors.Is(err, model.ErrNotFound) {
		return s.Timeline.findPast(prefix, err)
	}
	return found, err
}

// sharers counts the other live sessions in a subject's working tree.
func (r *Rows) sharers(of subject) (count int) {
	s := r.service
	var rows []model.Session
	s.update(func(time.Time) { rows = s.board.Rows() })
	root := workspace.Root(of.cwd)
	inFolder := map[string]int{}
	for _, row := range rows {
		// Only a folder below the root can be in the tree, so no other session's disk is waited for.
		if row.Alive && !row.Refused && row.Cwd != "" && row.Key() != of.key && strings.HasPrefix(filepath.Clean(row.Cwd), root) {
			inFolder[row.Cwd]++
		}
	}
	for folder, sessions := range inFolder {
		if workspace.Root(folder) == root {
			count += sessions
		}
	}
	return count
}
