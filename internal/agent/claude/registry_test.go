package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// configWith returns a config folder that holds these files, given as name and content.
func configWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func unknownInRegistry(names ...string) (drift agent.Drift) {
	for _, name := range names {
		drift.Note(model.DriftRegistry, name)
	}
	return drift
}

func TestReadListing(t *testing.T) {
	t.Parallel()
	for members, want := range map[string]agent.Listing{
		`"procStart":"99","startedAt":1000,"status":"waiting","waitingFor":"permission prompt","updatedAt":3000,"statusUpdatedAt":2000`: {
			Started: "99", Registered: time.UnixMilli(1000), Status: model.StatusWaiting, WaitingFor: "permission prompt", StatusAt: time.UnixMilli(2000),
		},
		`"status":"shell","updatedAt":3000`:                           {Status: model.StatusIdle, StatusAt: time.UnixMilli(3000)},
		`"status":"novel","updatedAt":1,"startedAt":"today"`:          {StatusAt: time.UnixMilli(1), Unsure: true, Drift: unknownInRegistry("startedAt=(another type)", "status=novel")},
		`"kind":{"of":"bg"},"spare":1`:                                {Unsure: true, Drift: unknownInRegistry("kind=(another type)", "spare=(another type)")},
		`"kind":null,"spare":false`:                                   {},
		`"spare":true`:                                                {NoSession: true},
		`"kind":"daemon-worker"`:                                      {NoSession: true},
		`"status":"waiting","waitingFor":"dialog open","updatedAt":1`: {Status: model.StatusWaiting, WaitingFor: "dialog open", Dialog: true, StatusAt: time.UnixMilli(1)},
		`"waitingFor":"plan review"`:                                  {WaitingFor: "plan review", Drift: unknownInRegistry("waitingFor=plan review")},
		`"waitingFor":"approve Bash: ls"`:                             {WaitingFor: "approve Bash: ls", Drift: unknownInRegistry("waitingFor=(other text)")},
		`"kind":"bg","entrypoint":"cli"`:                              {Worker: true, Entrypoint: "cli", Attach: []string{"claude", "attach", "01234567"}},
		`"kind":"bg","jobId":"--evil"`:                                {Worker: true, Job: "--evil"},
		`"parkedJobId":"J"`:                                           {ParkedJob: "J"},
		`"entrypoint":"claude-vscode"`:                                {Headless: true, Entrypoint: "claude-vscode"},
		`"name":"Mine","nameSource":"user"`:                           {Facts: model.Facts{Name: "Mine"}},
		`"name":"Guessed","nameSource":"auto"`:                        {Facts: model.Facts{AutoName: "Guessed"}},
		`"name":"app-3f","nameSource":"derived"`:                      {},
	} {
		dir := configWith(t, "sessions/7.json", `{"pid":7,"sessionId":"0123456789",`+members+`}`)
		want.PID, want.Session = 7, model.SessionKey{Agent: "claude", ID: "0123456789"}
		got, err := Adapter{}.ReadListing(dir, 7)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", members, err, diff)
		}
	}
	for _, broken := range []string{``, `{"pid":7,"sess`, `{"pid":7}`, `{"pid":8,"sessionId":"s"}`} {
		if listing, err := (Adapter{}).ReadListing(configWith(t, "sessions/7.json", broken), 7); err == nil {
			t.Errorf("%q gives the listing %+v", broken, listing)
		}
	}
}

func TestAStatusWithNoExactTimeTakesItsFiles(t *testing.T) {
	t.Parallel()
	written := time.UnixMilli(5400)
	for members, want := range map[string]time.Time{
		``:                        written.Add(fileClockTick),
		`,"statusUpdatedAt":5000`: written.Add(fileClockTick),
		`,"statusUpdatedAt":4000`: time.UnixMilli(4000),
		`,"statusUpdatedAt":5001`: time.UnixMilli(5001),
	} {
		dir := configWith(t, "sessions/7.json", `{"pid":7,"sessionId":"s","status":"idle"`+members+`}`)
		if err := os.Chtimes(filepath.Join(dir, "sessions/7.json"), written, written); err != nil {
			t.Fatal(err)
		}
		if got, err := (Adapter{}).ReadListing(dir, 7); err != nil || !got.StatusAt.Equal(want) {
			t.Errorf("%q: the time is %v (error %v), want %v", members, got.StatusAt, err, want)
		}
	}
}

func TestTranscriptPath(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("d", 199)
	dir := configWith(t, "projects/-"+long+"-aaa/other.jsonl", "", "projects/-"+long+"-bbb/s.jsonl", "")
	for _, tc := range []struct{ cwd, id, want string }{
		{"/src/my_app.v2", "s", "/projects/-src-my-app-v2/s.jsonl"},
		{"/é😀", "s", "/projects/----/s.jsonl"},
		{"/" + long + "/deeper", "s", "/projects/-" + long + "-bbb/s.jsonl"},
		{"/" + long + "/deeper", "unwritten", ""},
		{"/src", "../../s", ""},
	} {
		if got := strings.TrimPrefix(transcriptPath(dir, tc.cwd, tc.id), dir); got != tc.want {
			t.Errorf("transcriptPath(%q, %q) = %q, want %q", tc.cwd, tc.id, got, tc.want)
		}
	}
}

func TestCapturedConfig(t *testing.T) {
	t.Parallel()
	const id = "0898d7e4-f2cb-45fe-833e-1921c1f4bcaa"
	dir := capturePath(t, "config")
	got, err := Adapter{}.ReadListing(dir, 1646630)
	want := agent.Listing{
		Entrypoint: "cli", Job: "0898d7e4", Drift: agent.Drift{Version: "2.1.273"},
		Session: model.SessionKey{Agent: "claude", ID: id}, PID: 1646630, Started: "2189871", Registered: time.UnixMilli(1789617482873),
		Facts:  model.Facts{Cwd: "/home/user/project", AutoName: "scaffold milestone setup", Transcript: dir + "/projects/-home-user-project/" + id + ".jsonl"},
		Status: model.StatusBusy, StatusAt: time.UnixMilli(1789617580056), Worker: true, Attach: []string{"claude", "attach", "0898d7e4"},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
	if ancestors := (Adapter{}).Ancestors(dir, id); ancestors != nil {
		t.Errorf("a session that is no fork has the ancestors %v", ancestors)
	}
}

// forks returns a roster of these sessions, given as id and parent.
func forks(pairs ...string) string {
	var workers []string
	for pair := range slices.Chunk(pairs, 2) {
		workers = append(workers, fmt.Sprintf(`%q:{"sessionId":%q,"rvAuth":"secret","dispatch":{"launch":{"mode":"resume","fork":true,"sessionId":%q}}}`,
			shortID(pair[0]), pair[0], pair[1]))
	}
	return `{"workers":{"odd":7,` + strings.Join(workers, ",") + `}}`
}

func TestAncestors(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name, roster string
		want         []model.SessionID
	}{
		{"by id", forks("child-session", "a"), []model.SessionID{"a"}},
		{"a chain, by path", forks("child-session", "/c/projects/p/a.jsonl", "a", "b"), []model.SessionID{"a", "b"}},
		{"a parent that was resumed", forks("child-session", "a", "a", "a"), []model.SessionID{"a"}},
		{"under another key", strings.Replace(forks("child-session", "a"), `"child-se"`, `"old"`, 1), []model.SessionID{"a"}},
		{"another session under its key", forks("child-second", "a"), nil},
		{"a cycle", forks("child-session", "a", "a", "child-session"), nil},
		{"a cycle further up", forks("child-session", "a", "a", "b", "b", "a"), nil},
		{"torn", strings.TrimSuffix(forks("child-session", "a"), "}"), nil},
		{"another shape", `{"workers":[1]}`, nil},
		{"huge", forks("child-session", "a") + strings.Repeat(" ", maxRosterBytes), nil},
	} {
		if got := (Adapter{}).Ancestors(configWith(t, "daemon/roster.json", tc.roster), "child-session"); !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", tc.name, got, tc.want)
		}
	}
}

func TestPipesAreNotWaitedFor(t *testing.T) {
	t.Parallel()
	dir := configWith(t, "daemon/log", "", "sessions/7.key", "")
	for _, name := range []string{"daemon/roster.json", "sessions/7.json"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := (Adapter{}).ReadListing(dir, 7); err == nil || (Adapter{}).Ancestors(dir, "s") != nil {
		t.Error("a pipe was taken for a file")
	}
}

func FuzzConfigFiles(f *testing.F) {
	f.Add(forks("s", "a", "a", "/p/b.jsonl"))
	f.Add(`{"pid":7,"sessionId":"s","cwd":"/p","kind":"bg","startedAt":999999999999999999}`)
	f.Fuzz(func(t *testing.T, content string) {
		dir := configWith(t, "daemon/roster.json", content, "sessions/7.json", content)
		if ancestors := (Adapter{}).Ancestors(dir, "s"); slices.Contains(ancestors, "s") || slices.Contains(ancestors, "") {
			t.Errorf("the ancestors of s are %q", ancestors)
		}
		listing, err := Adapter{}.ReadListing(dir, 7)
		if path := listing.Facts.Transcript; err == nil && (encode(listing) == nil || path != "" && !strings.HasPrefix(path, dir+"/projects/")) {
			t.Errorf("unusable listing %+v", listing)
		}
	})
}
