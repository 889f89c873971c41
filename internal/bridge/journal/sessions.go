package journal

import (
	"database/sql"
	"encoding/json"

	"github.com/agenttui/agenttui/model"
)

// A session is saved whole each time it gains a request, so its lists would be written
// again and again. Only their first items stay in its row, for older releases. Each of
// the rest has a row in session_items, which is written once, and the session's
// JSON gains a field that lists those rows. An older release drops that field when it
// saves the session, so items that it has outdated are never joined to it.
const (
	itemsInRow = 8
	moreField  = "more_items"
)

var splitLists = []string{"open", "calls"}

// savedSession is the JSON of a session, of which the journal understands only the lists.
type savedSession map[string]json.RawMessage

// parseSession returns nil for what is not a JSON object, which is then stored as it is.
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

func (s savedSession) set(name string, value any) (err error) {
	s[name], err = encode(value)
	return err
}

// writeSession writes only the rows that change. A nil session is removed.
func writeSession(db executor, key model.SessionKey, saved []byte) error {
	items, err := loadItems(db, key)
	if err != nil {
		return err
	}
	row, err := splitSession(saved, items)
	if err != nil {
		return err
	}
	if err := items.deleteUnused(); err != nil {
		return err
	}
	if saved == nil {
		return exec(db, "DELETE FROM sessions WHERE agent = ? AND id = ?", key.Agent, key.ID)
	}
	return exec(db, "INSERT INTO sessions VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET saved = ?3 WHERE saved != ?3", key.Agent, key.ID, row)
}

// splitSession stores the later items of each list, and returns what is left for the session's row.
func splitSession(saved []byte, items *sessionItems) ([]byte, error) {
	session, more := parseSession(saved), map[string][]int64{}
	for _, name := range splitLists {
		list := session.list(name)
		if len(list) <= itemsInRow {
			continue
		}
		for _, item := range list[itemsInRow:] {
			id, err := items.use(item)
			if err != nil {
				return nil, err
			}
			more[name] = append(more[name], id)
		}
		if err := session.set(name, list[:itemsInRow]); err != nil {
			return nil, err
		}
	}
	if len(more) == 0 {
		return saved, nil
	}
	if err := session.set(moreField, more); err != nil {
		return nil, err
	}
	return encode(session)
}

// sessionItems are the rows of session_items for one session.
type sessionItems struct {
	db     executor
	key    model.SessionKey
	ids    map[string]int64
	unused map[int64]bool
}

func loadItems(db executor, key model.SessionKey) (*sessionItems, error) {
	items := &sessionItems{db: db, key: key, ids: map[string]int64{}, unused: map[int64]bool{}}
	return items, eachRow(db, func(rows *sql.Rows) error {
		var id int64
		var saved string
		err := rows.Scan(&id, &saved)
		items.ids[saved], items.unused[id] = id, true
		return err
	}, "SELECT item, saved FROM session_items WHERE agent = ? AND session = ?", key.Agent, key.ID)
}

// use returns the id of an item's row, which it writes if there is none.
func (s *sessionItems) use(item []byte) (id int64, err error) {
	id, stored := s.ids[string(item)]
	if !stored {
		err = queryRow(s.db, "INSERT INTO session_items VALUES (NULL, ?, ?, ?) RETURNING item", s.key.Agent, s.key.ID, item).Scan(&id)
	}
	delete(s.unused, id)
	return id, err
}

func (s *sessionItems) deleteUnused() error {
	for id := range s.unused {
		if err := exec(s.db, "DELETE FROM session_items WHERE item = ?", id); err != nil {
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
		var hasItems bool
		err := rows.Scan(&key.Agent, &key.ID, &saved, &hasItems)
		if err == nil && hasItems {
			saved, err = joinSession(db, key, saved)
		}
		sessions = append(sessions, saved)
		return err
	}, "SELECT agent, id, saved, EXISTS (SELECT 1 FROM session_items i WHERE i.agent = s.agent AND i.session = s.id) FROM sessions s")
	return sessions, err
}

func joinSession(db executor, key model.SessionKey, row []byte) ([]byte, error) {
	session := parseSession(row)
	var more map[string][]int64
	if session[moreField] == nil {
		return row, nil
	}
	if err := json.Unmarshal(session[moreField], &more); err != nil {
		return nil, err
	}
	delete(session, moreField)
	for name, ids := range more {
		list := session.list(name)
		for _, id := range ids {
			var item []byte
			err := queryRow(db, "SELECT saved FROM session_items WHERE item = ? AND agent = ? AND session = ?", id, key.Agent, key.ID).Scan(&item)
			if optional(err) != nil {
				return nil, err
			}
			if json.Valid(item) { // or else it was lost to damage
				list = append(list, item)
			}
		}
		if err := session.set(name, list); err != nil {
			return nil, err
		}
	}
	return encode(session)
}
