package e2e_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

var updateRows = flag.Bool("update", false, "write the expected rows of each recording in testdata/recordings")

const rowsSuffix = ".rows"

// Each file in testdata/recordings is a test: it must replay as its .rows file says.
func TestRecordings(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(filepath.Join(scene.Root(t), "e2e", "testdata", "recordings", "[^.]*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no recording: %v", err)
	}
	for _, file := range files {
		if !strings.HasSuffix(file, rowsSuffix) {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				checkRecording(t, file)
			})
		}
	}
}

func checkRecording(t *testing.T, file string) {
	s := scene.New(t)
	played := s.Run("agenttui", "replay", file)
	if played.Code != 0 {
		t.Fatalf("it does not replay: %s", played.Stderr)
	}
	stream := s.Must("agenttui", "replay", "--json", file)
	if diff := cmp.Diff(stream, s.Must("agenttui", "replay", "--json", file)); diff != "" {
		t.Errorf("two replays differ:\n%s", diff)
	}
	rows, records := replayed(t, stream)
	for _, record := range records {
		if record.Actor == model.ActorUser {
			t.Errorf("a replay put this in the user's name: %+v", record)
		}
	}

	got, expected := played.Stdout+strings.ReplaceAll(played.Stderr, "agenttui: "+file+": ", ""), strings.TrimSuffix(file, ".jsonl")+rowsSuffix
	if *updateRows {
		if err := os.WriteFile(expected, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(expected)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		checkUnderstood(t, rows, played.Stderr)
	case err != nil:
		t.Fatal(err)
	case got != string(want):
		t.Errorf("it replays differently; if that is right, run this test with -update (-want +got):\n%s", cmp.Diff(string(want), got))
	}
}

// checkUnderstood is what any recording must show until its rows are written down.
func checkUnderstood(t *testing.T, rows []model.Session, warnings string) {
	if len(rows) == 0 {
		t.Error("it makes no row")
	}
	for _, row := range rows {
		if row.Refused {
			t.Errorf("the bridge refuses a report: %s", row.Reason)
		}
	}
	for line := range strings.Lines(warnings) {
		if !strings.Contains(line, "cut short") {
			t.Errorf("not all of it is understood: %s", line)
		}
	}
}

// replayed returns every row and record in the output of `replay --json`.
func replayed(t *testing.T, stream string) (rows []model.Session, records []model.Record) {
	t.Helper()
	for line := range strings.Lines(stream) {
		var update model.Update
		if err := json.Unmarshal([]byte(line), &update); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		rows, records = append(rows, update.Sessions...), append(records, update.Records...)
	}
	return rows, records
}
