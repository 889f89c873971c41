package replay

import (
	"os"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) {
	if !StandIn() {
		os.Exit(m.Run())
	}
}

// played returns a player that has played these entries, which follow the start of one Claude Code process.
func played(t *testing.T, entries ...string) *Player {
	t.Helper()
	file, err := recording.Read(strings.NewReader(`{"agenttui_recording":1,"at":"2026-01-02T09:00:00Z"}
{"kind":"process","at":"2026-01-02T09:00:00Z","process":1,"agent":"claude"}
` + strings.Join(entries, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	player, err := Open(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(player.Close)
	if err := player.Play(t.Context(), nil, func(model.Update) error { return nil }); err != nil {
		t.Fatal(err)
	}
	return player
}

func TestAnEntryRemovedAfterAnExitStartsNoProcess(t *testing.T) {
	t.Parallel()
	player := played(t,
		`{"kind":"registry","at":"2026-01-02T09:00:01Z","process":1,"agent":"claude","json":{"pid":1,"sessionId":"s","status":"idle"}}`,
		`{"kind":"exit","at":"2026-01-02T09:00:02Z","process":1}`,
		`{"kind":"registry","at":"2026-01-02T09:00:02.001Z","process":1,"agent":"claude"}`)
	if started := player.standIns.numbers; len(started) != 1 || player.standIns.isLive(1) {
		t.Errorf("want one stand-in that has ended, have started %v", started)
	}
}

func TestAnotherProgramsPayloadIsNoFinding(t *testing.T) {
	t.Parallel()
	player := played(t, `{"kind":"hook","at":"2026-01-02T09:00:01Z","process":1,"hook":1,"agent":"claude",
		"json":{"hook_event_name":"sessionStart","session_id":"s","cursor_version":"1.2.3","transcript_path":null}}`)
	if found, rows := player.Findings(), player.Rows().Sessions; len(found) > 0 || len(rows) > 0 {
		t.Errorf("it gives the findings %q and the rows %+v", found, rows)
	}
}
