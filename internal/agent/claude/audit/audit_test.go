package audit

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/model"
)

// history filters as the journal does.
type history []model.Record

func (h history) Records(_ context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	return func(yield func(model.Record, error) bool) {
		for _, record := range h {
			selected := strings.HasPrefix(string(record.Session), string(filter.Session)) && (filter.ToolUseID == "" || record.ToolUseID == filter.ToolUseID)
			if selected && !yield(record, nil) {
				return
			}
		}
	}
}

func refusal(id, note string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","content":"The user doesn't want to take this action right now.` + note +
		`","is_error":true,"tool_use_id":"` + id + `"}]},"sessionId":"s1"}` + "\n"
}

func write(tb testing.TB, path, content string) string {
	tb.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		tb.Fatal(err)
	}
	return path
}

// run returns each finding as "FILE:LINE ID VERDICT".
func run(tb testing.TB, h History, paths ...string) (found []string, tally Tally, err error) {
	tally, err = Run(tb.Context(), h, paths, func(f Finding) error {
		found = append(found, fmt.Sprintf("%s:%d %s %s", filepath.Base(f.Transcript), f.Line, f.ToolUseID, f.Verdict))
		return nil
	})
	return found, tally, err
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	var (
		userDenial   = model.Ending{Outcome: model.Denied, Actor: model.ActorUser}
		scriptDenial = model.Ending{Outcome: model.Denied, Actor: model.ActorScript}
		ruleDenial   = model.Ending{Outcome: model.Denied, Actor: model.ActorRule}
		lost         = model.Ending{Outcome: model.TransportLost, Actor: model.ActorBridge}
	)
	path := write(t, t.TempDir()+"/t.jsonl", refusal("t1", ""))
	for _, tc := range []struct {
		name    string
		records history
		want    Verdict
	}{
		{"no record", nil, Unverified},
		{"the host denied", history{{Host: model.HostDenied}}, Confirmed},
		{"the host interrupted", history{{Host: model.HostInterrupted}}, Confirmed},
		{"the host allowed", history{{Host: model.HostAllowed}}, Unverified},
		{"the user denied", history{{Ending: userDenial, Delivered: true}}, Confirmed},
		{"the user's denial never arrived", history{{Ending: userDenial}}, Unverified},
		{"the pane answered first", history{{Ending: userDenial, Delivered: true, Correction: "late"}}, Unverified},
		{"a script denied", history{{Ending: scriptDenial, Delivered: true}}, Unverified},
		{"a rule denied", history{{Ending: ruleDenial, Delivered: true}}, Contradicted},
		{"a rule's denial never arrived", history{{Ending: ruleDenial}}, Unverified},
		{"the host denied before a rule", history{{Ending: ruleDenial, Host: model.HostDenied, Correction: "late"}}, Confirmed},
		{"a rule allowed", history{{Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorRule}, Delivered: true}}, Unverified},
		{"the hook was lost", history{{Ending: lost, Route: model.RouteHook}}, Unverified},
		{"the host was lost", history{{Ending: lost, Host: model.HostLost}}, Contradicted},
		{"the host was lost, then a script denied", history{{Ending: scriptDenial, Delivered: true, Host: model.HostLost}}, Contradicted},
		{"the host was lost, then the user denied", history{{Ending: userDenial, Delivered: true, Host: model.HostLost}}, Confirmed},
		{"the host was lost, and the user denied elsewhere", history{{Ending: lost, Host: model.HostLost}, {Ending: userDenial}}, Unverified},
		{"another session's record", history{{Session: "0", Host: model.HostDenied}}, Unverified},
		{"another call's record", history{{ToolUseID: "0", Host: model.HostLost}}, Unverified},
	} {
		for i := range tc.records {
			record := &tc.records[i]
			record.Agent, record.Session, record.ToolUseID = "claude", "s1"+record.Session, "t1"+record.ToolUseID
		}
		if found, _, err := run(t, tc.records, path); err != nil || !slices.Equal(found, []string{"t.jsonl:1 t1 " + string(tc.want)}) {
			t.Errorf("%s: got %q, %v, want %s", tc.name, found, err, tc.want)
		}
	}
}

func TestARefusalWithNoIDIsNeverConfirmed(t *testing.T) {
	t.Parallel()
	path := write(t, t.TempDir()+"/t.jsonl", refusal("", ""))
	if _, tally, err := run(t, history{{Agent: "claude", Session: "s1", Host: model.HostDenied}}, path); err != nil || tally.Verdicts[Unverified] != 1 {
		t.Errorf("got %v, %v", tally, err)
	}
}

func TestOddLinesAreCountedAndSkipped(t *testing.T) {
	t.Parallel()
	path := write(t, t.TempDir()+"/t.jsonl", "\ufeff"+refusal("marked", "")+
		"\n"+refusal("torn", "")[:130]+"\n"+"plain text\n"+`{"foreign":true}`+"\n"+"["+strings.Repeat("0,", 1<<20)+"0]\n"+
		strings.Replace(refusal("crlf", ""), "\n", "\r\n", 1)+refusal("giant", strings.Repeat(`\"`, 2<<20))+strings.TrimSpace(refusal("last", "")))
	found, tally, err := run(t, history{}, path)
	want := []string{"t.jsonl:1 marked unverified", "t.jsonl:7 crlf unverified", "t.jsonl:8 giant unverified", "t.jsonl:9 last unverified"}
	if err != nil || !slices.Equal(found, want) {
		t.Errorf("got %q, %v", found, err)
	}
	if want := "4 refusals in 1 transcript: 0 confirmed, 0 contradicted, 4 unverified; 4 lines skipped"; tally.String() != want {
		t.Errorf("got %q", tally)
	}
}

func TestAnUnreadablePathStopsNoOther(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir+"/projects/p/s/subagents/b.jsonl", refusal("nested", ""))
	write(t, dir+"/projects/notes.txt", refusal("not a transcript", ""))
	if err := errors.Join(syscall.Mkfifo(dir+"/projects/a.jsonl", 0o600), os.Symlink("projects", dir+"/link")); err != nil {
		t.Fatal(err)
	}
	found, _, err := run(t, history{}, dir+"/missing", dir+"/link", write(t, dir+"/saved.txt", refusal("named", "")))
	if !slices.Equal(found, []string{"b.jsonl:1 nested unverified", "saved.txt:1 named unverified"}) {
		t.Errorf("got %q", found)
	}
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "link/a.jsonl: not a regular file") {
		t.Errorf("got the error %v", err)
	}
}

type brokenHistory struct{ cause error }

func (b brokenHistory) Records(context.Context, model.HistoryFilter) iter.Seq2[model.Record, error] {
	return func(yield func(model.Record, error) bool) { yield(model.Record{}, b.cause) }
}

func TestABrokenJournalGivesNoVerdict(t *testing.T) {
	t.Parallel()
	found, _, err := run(t, brokenHistory{syscall.EIO}, write(t, t.TempDir()+"/t.jsonl", refusal("t1", "")))
	if found != nil || !errors.Is(err, syscall.EIO) {
		t.Errorf("got %q, %v", found, err)
	}
}

func TestCapturedTranscripts(t *testing.T) {
	t.Parallel()
	const dir = "../../../../../shared/captures/claude-code/transcripts"
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("../shared/captures is not here: %v", err)
	}
	found, tally, err := run(t, history{}, dir)
	want := []string{"refusal-then-interrupt.jsonl:9 toolu_01FUU3kHfh1aksNtQQSYSuse unverified"}
	if err != nil || !slices.Equal(found, want) || tally.Transcripts != 3 || tally.Skipped != 0 {
		t.Errorf("got %q, %v, %v", found, tally, err)
	}
}
