package journal

// baseTables are what every release that reads format 1 expects. Never edit them.
const baseTables = `
CREATE TABLE IF NOT EXISTS sessions (agent TEXT NOT NULL, id TEXT NOT NULL, saved BLOB NOT NULL, PRIMARY KEY (agent, id));
CREATE TABLE IF NOT EXISTS bindings (only INTEGER PRIMARY KEY CHECK (only = 1), saved BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS details (request TEXT PRIMARY KEY, content TEXT NOT NULL, payload BLOB);
CREATE TABLE IF NOT EXISTS tickets (token TEXT PRIMARY KEY, request TEXT NOT NULL, digest TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tickets_by_request ON tickets (request);
CREATE TABLE IF NOT EXISTS records (
	seq INTEGER PRIMARY KEY,
	request TEXT NOT NULL UNIQUE,
	unix_ms INTEGER NOT NULL,
	session TEXT NOT NULL,
	outcome TEXT NOT NULL,
	tool_use_id TEXT NOT NULL,
	record TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS records_by_time ON records (unix_ms);
CREATE INDEX IF NOT EXISTS records_by_tool_use ON records (tool_use_id);
`

// extraTables are unknown to older releases, which may change the base tables
// and leave these as they were. A new table needs a case in [tableOf] too.
const extraTables = `
CREATE TABLE IF NOT EXISTS reviews (request TEXT PRIMARY KEY, diff TEXT NOT NULL, diff_note TEXT NOT NULL, warnings TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS session_items (
	agent TEXT NOT NULL, session TEXT NOT NULL, list TEXT NOT NULL, position INTEGER NOT NULL, saved BLOB NOT NULL,
	PRIMARY KEY (agent, session, list, position)
);
`

// createTables gives a new file format 1. It writes nothing if they are all there.
func createTables(db executor, tables string) error {
	version, err := pragma(db, "user_version")
	if err != nil {
		return err
	}
	if version <= 0 { // only damage makes it negative
		tables += "PRAGMA user_version = 1;"
	}
	return exec(db, tables)
}

type table string

const (
	recordsTable  table = "records"
	detailsTable  table = "details"
	reviewsTable  table = "reviews"
	ticketsTable  table = "tickets"
	sessionsTable table = "sessions"
	itemsTable    table = "session_items"
	bindingsTable table = "bindings"
)
