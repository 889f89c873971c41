package journal

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/agenttui/agenttui/internal/bridge/bigjson"
	"github.com/agenttui/agenttui/model"
)

// A session is saved whole each time it gains a request, so its lists would be written
// again and again. Only their first items stay in its row, for older releases. Each of
// the rest has a row in session_items, which is written once, and the session's
// JSON gains a field that says so. An older release drops that field when it
// saves the session, so items that it has outdated are never joined to it.
const (
	itemsInRow = 8
	moreField  = "more_items"
)

var splitLists = []string{"open", "calls"}

// savedSession is the JSON of a session, of which the journal understands only the lists.
type savedSession map[string]json.RawMessage

// parseSession returns nil for what is not a JSON object.
func parseSession(saved []byte) savedSession {
	var session savedSession
	if json.Unmarshal(saved, &session) != nil {
		return nil
	}
	return session
}

func (s savedSession) list(name string) []json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(s[name], &items) != nil {
		return nil
	}
	return items
}

func (s savedSession) setList(name string, items []json.RawMessage) (err error) {
	s[name], err = bigjson.Marshal(items)
	return err
}

// writeSession writes only the rows that change. A nil session is removed.
func writeSession(db executor, key model.SessionKey, saved []byte) (err error) {
	session, isSplit := parseSession(saved), false
	for _, name := range splitLists {
		items := session.list(name)
		inRow := min(len(items), itemsInRow)
		if err := writeItems(db, key, name, items[inRow:]); err != nil {
			return err
		}
		if inRow < len(items) {
			session[moreField], isSplit = json.RawMessage("true"), true
			if err := session.setList(name, items[:inRow]); err != nil {
				return err
			}
		}
	}
	if saved == nil {
		return exec(db, "DELETE FROM sessions WHERE agent = ? AND id = ?", key.Agent, key.ID)
	}
	if isSplit {
		if saved, err = bigjson.Marshal(session); err != nil {
			return err
		}
	}
	return exec(db, "INSERT INTO sessions VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET saved = ?3 WHERE saved != ?3", key.Agent, key.ID, saved)
}

const itemsOfList = "FROM session_items WHERE agent = ? AND session = ? AND list = ?"

// writeItems stores the later items of a list. Positions may have gaps, so that an
// item keeps its row when those before it leave.
func writeItems(db executor, key model.SessionKey, list string, items []json.RawMessage) error {
	positions, free := map[string]int{}, map[int]bool{}
	err := eachRow(db, func(rows *sql.Rows) error {
		var position int
		var item string
		err := rows.Scan(&position, &item)
		positions[item], free[position] = position, true
		return err
	}, "SELECT position, saved "+itemsOfList, key.Agent, key.ID, list)
	if err != nil {
		return err
	}
	last := 0
	for _, item := range items {
		if position := positions[string(item)]; position > last {
			last = position
		} else {
			last++
			if err := exec(db, "INSERT OR REPLACE INTO session_items VALUES (?, ?, ?, ?, ?)", key.Agent, key.ID, list, last, []byte(item)); err != nil {
				return err
			}
		}
		delete(free, last)
	}
	for position := range free {
		if err := exec(db, "DELETE "+itemsOfList+" AND position = ?", key.Agent, key.ID, list, position); err != nil {
			return err
		}
	}
	return nil
}

// selectSessions returns each session with its lists whole again.
func selectSessions(db executor) (sessions [][]byte, err error) {
	err = eachRow(db, func(rows *sql.Rows) error {
		var key model.SessionKey
		var saved []byte
		var session savedSession
		err := rows.Scan(&key.Agent, &key.ID, &saved)
		if err == nil {
			err = decode(saved, &session)
		}
		if err == nil && session[moreField] != nil {
			saved, err = joinSession(db, key, session)
		}
		sessions = append(sessions, saved)
		return err
	}, "SELECT agent, id, saved FROM sessions")
	return sessions, err
}

func joinSession(db executor, key model.SessionKey, session savedSession) ([]byte, error) {
	delete(session, moreField)
	for _, name := range splitLists {
		later, err := selectColumn[json.RawMessage](db, "SELECT saved "+itemsOfList+" ORDER BY position", key.Agent, key.ID, name)
		if err != nil {
			return nil, err
		}
		if len(later) == 0 {
			continue
		}
		if err := session.setList(name, append(session.list(name), later...)); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err) // an item is no longer JSON
		}
	}
	return bigjson.Marshal(session)
}
