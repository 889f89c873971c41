package scene_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestTheStandInEditsRealFilesAndWritesDownItsWork(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Repository("billing", scene.Files{"total.go": "one\ntwo\nthree\n"})
	claude := s.Claude("billing").Prompt("round once")
	claude.AddsTasks("Round").SetsTask(1, model.TaskCompleted).Edits("total.go", "two", "2\nII").Writes("doc/new.md", "new\n").Failed("go test", "FAIL")
	claude.Delegates("Look around", "find the callers").Ran("grep total", "none").Returns("No callers.").Stop("Done.")

	if status := s.Git("billing", "status", "--short"); !strings.Contains(status, "M total.go") || !strings.Contains(status, "?? doc/") {
		t.Errorf("git status gives %q", status)
	}
	transcript := s.ReadFile(claude.Status().Transcript)
	for _, want := range []string{
		`"lines":[" one","-two","+2","+II"," three"],"newLines":4,"newStart":1,"oldLines":3,"oldStart":1`,
		`"task":{"id":"1","subject":"Round"}`, `"type":"create"`, `"toolUseResult":"Error: Exit code 1\nFAIL"`, `"status":"completed"`, `"stop_reason":"end_turn"`,
	} {
		if !strings.Contains(transcript, want) {
			t.Errorf("the transcript lacks %s:\n%s", want, transcript)
		}
	}
}
