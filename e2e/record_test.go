package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// recorder is a running `agenttui record`.
type recorder struct {
	*scene.Process
	s    *scene.Scene
	t    *testing.T
	file string
}

func startRecorder(t *testing.T, s *scene.Scene, name string, flags ...string) *recorder {
	t.Helper()
	r := &recorder{s: s, t: t, file: filepath.Join(s.Dir, name)}
	r.Process = s.Start(append([]string{"agenttui", "record", r.file}, flags...)...)
	s.Eventually(func() error {
		return scene.Unless(strings.Contains(r.Output().Stdout, "Recording to"), "record says %+v", r.Output())
	})
	return r
}

// wantSaved waits until the file has this text.
func (r *recorder) wantSaved(text string) {
	r.t.Helper()
	r.s.Eventually(func() error {
		saved := r.s.ReadFile(r.file)
		return scene.Unless(strings.Contains(saved, text), "the recording has no %s:\n%s", text, saved)
	})
}

func (r *recorder) stop() string {
	r.t.Helper()
	r.Signal(syscall.SIGINT)
	output := r.Wait()
	if output.Code != 0 {
		r.t.Fatalf("record ended with %+v", output)
	}
	return output.Stdout
}

// wantSecrets checks that the file has all of these or none, and that only its owner can read it.
func (r *recorder) wantSecrets(kept bool, secrets ...string) {
	r.t.Helper()
	saved := r.s.ReadFile(r.file)
	for _, secret := range secrets {
		if has := strings.Contains(saved, secret); has != kept {
			r.t.Errorf("the recording has %q: %t", secret, has)
		}
	}
	if info, err := os.Stat(r.file); err != nil || info.Mode().Perm() != 0o600 {
		r.t.Errorf("the file is %v, %v", info, err)
	}
}

func endings(records []model.Record) (all []string) {
	for _, record := range records {
		// After an Esc, it depends on whether the registry or the transcript is read first.
		if record.Tool == "AskUserQuestion" && record.Outcome == model.Withdrawn {
			record.Outcome = model.AnsweredElsewhere
		}
		all = append(all, fmt.Sprintf("%s %s", record.Tool, record.Outcome))
	}
	return all
}

func TestARecordingReplaysAsTheSessionWent(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"masked": nil, "full": {"--full"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			r := startRecorder(t, s, "bug.jsonl", flags...)
			billing := s.Claude("billing").Prompt("log in with hunter2")
			billing.Asks("make deploy")
			s.Dashboard(120, 30).WantText("make deploy").Decide("a")
			s.WantRecord("the user's approval", func(record model.Record) bool { return record.Actor == model.ActorUser && record.Delivered })
			billing.AsksFor("mcp__vault__read", `{"hunter2":4111111111111111}`).Deny("--reason", "not today").WantDelivered()
			billing.Asks("make deploy-eu").AllowInPane().WantOutcome(model.AnsweredElsewhere, model.ActorAgent)
			billing.AsksFor("AskUserQuestion", `{"questions":[{"question":"Which colour?","options":[{"label":"Teal"}]}]}`)
			billing.Esc().WantState(model.StateIdle)
			r.wantSaved("[Request interrupted by user") // no person types again within one look of the recorder's
			billing.Prompt("go on").Stop("The deploy is done").WantState(model.StateDone)
			if said := r.stop(); !strings.Contains(said, "Saved ") || strings.Contains(said, " 0 ") {
				t.Errorf("record says %q", said)
			}

			r.wantSecrets(name == "full", "billing", "hunter2", "deploy", "Which colour", "Teal", "not today", "vault", s.Dir, string(billing.ID()), "4111111111111111")
			live := s.Log()
			rows, records := replayed(t, s.Must("agenttui", "replay", "--json", r.file))
			if len(records) > 1 && name == "masked" {
				live[1].Tool = records[1].Tool // an MCP tool's name is masked
			}
			if diff := cmp.Diff(endings(live), endings(records)); diff != "" {
				t.Errorf("requests end differently (-live +replayed):\n%s", diff)
			}
			if slices.ContainsFunc(records, func(record model.Record) bool { return record.Actor == model.ActorUser }) {
				t.Errorf("the replay acts as the user: %+v", records)
			}
			asked := slices.IndexFunc(rows, func(row model.Session) bool { return row.State == model.StateQuestion })
			if asked < 0 || !slices.ContainsFunc(rows[asked:], func(row model.Session) bool { return row.State == model.StateIdle }) || rows[len(rows)-1].State != model.StateDone {
				t.Errorf("the replay misses the question, the Esc or the finish: %+v", rows)
			}
			if now := s.Log(); len(now) != len(live) {
				t.Errorf("the replay reached the person's bridge: %+v", now)
			}
		})
	}
}

func TestARecordingHasDeathsAndSessionsThatWereRunning(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	early := s.Claude("docs").Prompt("said before the recording").Stop("so was this")
	r := startRecorder(t, s, "bug.jsonl", "--full")
	early.Prompt("write it").Runs("make docs")
	r.wantSaved("make docs")
	early.Kill()
	early.WantState(model.StateOrphan)
	s.Launch(scene.Spec{Argv: []string{"agenttui", "hook", "claude"}, Stdin: "not JSON"}).Wait()
	r.stop()

	if strings.Contains(s.ReadFile(r.file), "so was this") {
		t.Errorf("the recording has what came before it:\n%s", s.ReadFile(r.file))
	}
	played := s.Run("agenttui", "replay", r.file)
	if !strings.Contains(played.Stdout, "its process (claude, pid 1) died in mid-turn") || !strings.Contains(played.Stderr, "not a JSON object") {
		t.Errorf("the replay gives %+v", played)
	}
}

func TestAResumedSessionsLinesAreRecordedOnce(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	r := startRecorder(t, s, "bug.jsonl", "--full")
	first := s.Claude("docs").Prompt("write it").Stop("The first reply")
	first.Exit()
	r.wantSaved(`"kind":"exit"`)
	s.Claude("docs", "--resume", string(first.ID())).Prompt("go on").Stop("The second reply")
	r.stop()

	for _, reply := range []string{"The first reply", "The second reply"} {
		if times := strings.Count(s.ReadFile(r.file), `"text":"`+reply); times != 1 {
			t.Errorf("the transcript has %q %d times:\n%s", reply, times, s.ReadFile(r.file))
		}
	}
}

// statesOf returns the states that rows go through, with none twice in a row.
func statesOf(rows []model.Session) (states []model.State) {
	for _, row := range rows {
		states = append(states, row.State)
	}
	return slices.Compact(states)
}

func TestAMaskedRecordingHasCodexsRollout(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startCodex(t, s, turnStarted, turnShipped)
	r := startRecorder(t, s, "bug.jsonl")
	codex.prompt("ship it")
	codex.writes(turnFailed)
	r.wantSaved("codex_error_info")
	codex.prompt("try again")
	codex.writes(`"type":"turn_aborted"`)
	r.stop()

	r.wantSecrets(false, "ship it", "usage limit", codexSession)
	played := s.Run("agenttui", "replay", "--json", r.file)
	rows, _ := replayed(t, played.Stdout)
	want := []model.State{model.StateWorking, model.StateFailed, model.StateWorking, model.StateIdle}
	if got := statesOf(rows); !slices.Equal(got, want) || played.Stderr != "" || rows[len(rows)-1].ContextTokens != codex.tokens {
		t.Errorf("want the states %v and %d tokens, got %v in %+v", want, codex.tokens, got, played)
	}
}

func TestAMaskedRecordingHasSpareParkedAndDoubledAgents(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	r := startRecorder(t, s, "bug.jsonl")
	s.Claude("spare", `--listed={"spare":true,"kind":"bg"}`)
	s.Claude("billing").Prompt("ship it").List(`{"parkedJobId":"job-one"}`)
	r.wantSaved("parkedJobId")
	job := s.Claude("billing", `--listed={"kind":"bg","jobId":"job-one","status":"busy"}`)
	build := job.Asks("make build")
	resumeElsewhere(s, job).Exit()
	build.WantHeld().Approve().WantDelivered()
	job.Stop("Shipped.").List(`{"kind":"bg","jobId":"job-one"}`).WantState(model.StateDone)
	s.WantOnly(job.ID())
	r.stop()

	r.wantSecrets(false, "job-one")
	played := s.Run("agenttui", "replay", r.file)
	changes, end, _ := strings.Cut(played.Stdout, "At the end:\n")
	if !strings.Contains(changes, "approved by script") || strings.Count(end, "claude") != 1 || !strings.Contains(end, " done ") || played.Stderr != "" {
		t.Errorf("want an approval, and the job alone and done at the end, got %+v", played)
	}
}

func TestAStoppedOrKilledRecorderChangesNothingForAnAgent(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	r := startRecorder(t, s, "bug.jsonl")
	r.Signal(syscall.SIGSTOP)
	billing := s.Claude("billing").Prompt("ship it")
	billing.AsksFor("Write", `{"file_path":"/big","content":"`+strings.Repeat("x", 1<<20)+`"}`).Approve().WantPhase(steer.Ran)
	r.Signal(syscall.SIGCONT)
	r.wantSaved(`"outcome":"approved"`)
	r.wantSaved(`"PostToolUse"`)

	r.Kill()
	billing.Asks("make test").Approve().WantPhase(steer.Ran)
	if notes, _ := filepath.Glob(filepath.Join(s.State, "recording", "note-*")); len(notes) > 0 {
		t.Errorf("hooks leave notes for a dead recorder: %q", notes)
	}
	played := s.Run("agenttui", "replay", r.file)
	if played.Code != 0 || !strings.Contains(played.Stdout, "approved by script") || !strings.Contains(played.Stderr, "the recorder was killed") {
		t.Errorf("the replay gives %+v", played)
	}
	if said := startRecorder(t, s, "next.jsonl").stop(); !strings.Contains(said, "No hook ran") {
		t.Errorf("the next recorder says %q", said)
	}
}

func TestRecordIsRefusedWhereItWouldDoHarm(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	kept, fresh := filepath.Join(s.Dir, "kept"), filepath.Join(s.Dir, "fresh")
	s.WriteFile(kept, "mine")
	s.MustFail("exists already", "agenttui", "record", kept)

	first := startRecorder(t, s, "first.jsonl")
	s.MustFail("another `agenttui record` is running", "agenttui", "record", fresh)
	first.stop()

	billing := s.Claude("billing")
	for _, before := range []string{"ls", "bridge stop"} {
		s.Must(append([]string{"agenttui"}, strings.Fields(before)...)...)
		if output := billing.Shell("agenttui record " + fresh); output.Code != 1 || !strings.Contains(output.Stderr, "under an agent") {
			t.Errorf("after %s, record under an agent gives %+v", before, output)
		}
	}
	if _, err := os.Stat(fresh); err == nil || s.ReadFile(kept) != "mine" {
		t.Error("a refused record wrote a file")
	}
}

func TestAReplayShowsOnTheDashboardAndReadsNoPath(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	project := s.Project("billing")
	notes, temporary := filepath.Join(project, "notes.txt"), filepath.Join(s.Dir, "t")
	s.WriteFile(notes, "on the disk\n")
	s.WriteFile(filepath.Join(project, ".git", "HEAD"), "ref: refs/heads/real-branch\n")
	r := startRecorder(t, s, "bug.jsonl", "--full")
	s.Claude("billing").Prompt("ship it").AsksFor("Write", fmt.Sprintf(`{"file_path":%q,"content":"in the request"}`, notes))
	r.stop()

	s.WriteFile(filepath.Join(temporary, "kept"), "")
	s.Setenv("TMPDIR", temporary)
	pane := s.Dashboard(140, 30, "replay", r.file).WantText("replay ended", "rec:billing", "in the request", "a replay reads no file")
	pane.Decide("a").WantText("this is a replay", "Needs attention (1)").WantNoText("on the disk", "real-branch")
	process := pane.Process()
	pane.Press("q")
	process.WantGone()
	if left, _ := filepath.Glob(filepath.Join(temporary, "agenttui-replay-*")); len(left) > 0 {
		t.Errorf("the replay left %q", left)
	}
}
