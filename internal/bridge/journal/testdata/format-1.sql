BEGIN TRANSACTION;
CREATE TABLE bindings (only INTEGER PRIMARY KEY CHECK (only = 1), saved BLOB NOT NULL);
CREATE TABLE details (request TEXT PRIMARY KEY, content TEXT NOT NULL, payload BLOB);
INSERT INTO "details" VALUES('rdenied','{"kind":"approval","tool":"Bash","command":"make all"}',CAST('{}' AS BLOB));
INSERT INTO "details" VALUES('ropen','{"kind":"approval","tool":"Bash","command":"make build"}',CAST('{}' AS BLOB));
INSERT INTO "details" VALUES('rquarantined','{"kind":"approval","tool":"Bash","command":"make docs"}',CAST('{}' AS BLOB));
CREATE TABLE records (
	seq INTEGER PRIMARY KEY,
	request TEXT NOT NULL UNIQUE,
	unix_ms INTEGER NOT NULL,
	session TEXT NOT NULL,
	outcome TEXT NOT NULL,
	tool_use_id TEXT NOT NULL,
	record TEXT NOT NULL
);
INSERT INTO "records" VALUES(1,'rdenied',1767355200000,'billing','denied','','{"time":"2026-01-02T12:00:00Z","agent":"claude","session":"billing","request":"rdenied","tool":"Bash","summary":"Bash: make all","outcome":"denied","actor":"user","via":"dashboard","reason":"use the release target","delivered":true,"route":"hook","title":"billing"}');
INSERT INTO "records" VALUES(2,'rquarantined',1767355200000,'docs','quarantined','','{"time":"2026-01-02T12:00:00Z","agent":"claude","session":"docs","request":"rquarantined","tool":"Bash","summary":"Bash: make docs","outcome":"quarantined","actor":"user","via":"dashboard","reason":"the session is in quarantine","delivered":false,"route":"hook","title":"docs"}');
CREATE TABLE sessions (agent TEXT NOT NULL, id TEXT NOT NULL, saved BLOB NOT NULL, PRIMARY KEY (agent, id));
INSERT INTO "sessions" VALUES('claude','billing',CAST('{"key":{"agent":"claude","id":"billing"},"owner":{"process":{"pid":4242,"start":7},"program":"claude"},"reports":true,"facts":{"cwd":"/src/billing"},"phase":"working","active":"2026-01-02T12:00:00Z","open":[{"id":"ropen","tool":"Bash","summary":"Bash: make build","kind":"approval","call":{"fingerprint":"make build"},"route":"hook","opened":"2026-01-02T12:00:00Z","asked":"2026-01-02T12:00:00Z","prompt":"shown","holders":[{"token":"ropen","route":"hook"}]}],"ended":[{"id":"rdenied","tool":"Bash","summary":"Bash: make all","kind":"approval","call":{"fingerprint":"make all"},"route":"hook","opened":"2026-01-02T12:00:00Z","asked":"2026-01-02T12:00:00Z","outcome":"denied","at":"2026-01-02T12:00:00Z","hooked":true}],"recheck":"2026-01-02T12:00:01.5Z","shown":"approval","since":"2026-01-02T12:00:00Z","heard":"2026-01-02T12:00:00Z"}' AS BLOB));
INSERT INTO "sessions" VALUES('claude','docs',CAST('{"key":{"agent":"claude","id":"docs"},"owner":{"process":{"pid":4243,"start":7},"program":"claude"},"reports":true,"facts":{"cwd":"/src/docs"},"phase":"working","active":"2026-01-02T12:00:00Z","ended":[{"id":"rquarantined","tool":"Bash","summary":"Bash: make docs","kind":"approval","call":{"fingerprint":"make docs"},"route":"hook","opened":"2026-01-02T12:00:00Z","asked":"2026-01-02T12:00:00Z","outcome":"quarantined","at":"2026-01-02T12:00:00Z","awaited":true,"hooked":true}],"quarantine":{"by":{"actor":"user","via":"dashboard"},"reason":"quarantined by the user","at":"2026-01-02T12:00:00Z","summary":"Bash: make docs","request":{"id":"rquarantined","tool":"Bash","summary":"Bash: make docs","answerable":false,"blocked":"its session is in quarantine","kind":"approval","opened":"2026-01-02T12:00:00Z"}},"shown":"quarantined","since":"2026-01-02T12:00:00Z","heard":"2026-01-02T12:00:00Z"}' AS BLOB));
CREATE TABLE tickets (token TEXT PRIMARY KEY, request TEXT NOT NULL, digest TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "tickets" VALUES('rdenied','rdenied','d');
INSERT INTO "tickets" VALUES('ropen','ropen','d');
INSERT INTO "tickets" VALUES('rquarantined','rquarantined','d');
CREATE INDEX tickets_by_request ON tickets (request);
CREATE INDEX records_by_time ON records (unix_ms);
CREATE INDEX records_by_tool_use ON records (tool_use_id);
COMMIT;
PRAGMA user_version = 1;
