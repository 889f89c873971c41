package mask

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

const adapters = "../../agent"

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// adapterSources returns the files in which the adapters read what can be recorded.
func adapterSources(t *testing.T) (sources []string) {
	t.Helper()
	for _, adapter := range agents.All() {
		files, _ := filepath.Glob(filepath.Join(adapters, string(adapter.Name()), "*.go"))
		if len(files) == 0 {
			t.Errorf("found no source for %s", adapter.Name())
		}
		sources = append(sources, files...)
	}
	return slices.DeleteFunc(sources, func(file string) bool {
		name := filepath.Base(file)
		return strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "install") || name == "resume.go" || name == "start.go"
	})
}

func TestEveryFieldThatAnAdapterReadsIsKept(t *testing.T) {
	t.Parallel()
	// These are in what agenttui writes, or in files and status lines, which are not recorded.
	unrecorded := setOf(`hookEventName hookSpecificOutput decision updatedInput updatedPermissions interrupt workers dispatch launch
		cost total_cost_usd five_hour seven_day used_percentage toolUseId`)
	tag, known := regexp.MustCompile("`json:\"(\\w+)"), newVocabulary()
	for _, file := range adapterSources(t) {
		for _, found := range tag.FindAllStringSubmatch(string(read(t, file)), -1) {
			if !known.fields[found[1]] && !unrecorded[found[1]] {
				t.Errorf("%s reads the field %q, which masking would rename; add it to words.go", file, found[1])
			}
		}
	}
}

// meaning is all of an event that decides a row's state.
func meaning(event model.Event) string {
	said := fmt.Sprintln(event.Kind, event.At, event.Injected, event.Result, event.InPane, event.Background, event.Facts.Mode, event.Facts.ContextTokens,
		event.Session.ID != "", event.Subagent.ID != "", event.Call.ID != "", event.Facts.LastPrompt != "", event.Facts.AutoName != "",
		event.Facts.Transcript != "")
	if ask := event.Ask; ask != nil {
		said += fmt.Sprintln(ask.Prompt, ask.Content.Readable().Kind, len(ask.Content.Questions), len(ask.Content.Grants))
	}
	return said
}

func checkMeansTheSame(t *testing.T, m *Masker, name model.Agent, call agent.HookCall, isTranscript bool) {
	t.Helper()
	meaningOf := func(call agent.HookCall) (said string) {
		adapter, _ := agents.Lookup(name)
		if decoder, ok := adapter.(agent.TranscriptDecoder); ok && isTranscript {
			events, drift := decoder.DecodeTranscript(call.Payload)
			for _, event := range events {
				said += meaning(event)
			}
			return fmt.Sprint(said, len(drift.Unknown), " unknown")
		}
		event, drift, err := adapter.Decode(call)
		return fmt.Sprint(meaning(event), err == nil, len(drift.Unknown), " unknown")
	}
	masked := agent.HookCall{Args: m.Args(call.Args), Payload: m.Data(call.Payload)}
	if want, got := meaningOf(call), meaningOf(masked); got != want {
		t.Errorf("%s reads %.600s as\n%s\nand, once masked to %.600s, as\n%s", name, call.Payload, want, masked.Payload, got)
	}
}

func TestEachAdaptersSamplesMeanTheSameMasked(t *testing.T) {
	t.Parallel()
	m := New()
	for _, adapter := range agents.All() {
		for line := range bytes.Lines(read(t, filepath.Join(adapters, "agents", "testdata", string(adapter.Name())+".jsonl"))) {
			var sample struct {
				Args    []string
				Payload json.RawMessage
			}
			if err := json.Unmarshal(line, &sample); err != nil {
				t.Fatal(err)
			}
			checkMeansTheSame(t, m, adapter.Name(), agent.HookCall{Args: sample.Args, Payload: sample.Payload}, false)
		}
	}
}

func TestTextThatClaudeCodeJudgesMeansTheSameMasked(t *testing.T) {
	t.Parallel()
	m := New()
	for _, text := range []string{
		"/clear", "<b>bold</b> words", "<command-name>/model</command-name>", "<bash-input>ls</bash-input>", "<bash-stdout>a", "<local-command-caveat>a",
		"<system-reminder>a</system-reminder>", "<system-reminder>a</system-reminder>\ngo on", "<ide_opened_file>a</ide_opened_file> <task-notification>a",
		`<agent-message from="reviewer">a`, "\ufeff<novel-message>a", `<channel source="a">`, "Another Claude session sent a message: a",
		"API Error: 529", `API Error: 529 {"error":{"message":"Overloaded"}}`,
	} {
		for _, form := range []string{`"hook_event_name":"UserPromptSubmit","prompt":%s`, `"hook_event_name":"Stop","last_assistant_message":%s`} {
			// The time would make it an imitator's payload, but for its transcript.
			payload := `{"session_id":"s","timestamp":1,"transcript_path":"/c/projects/p/s.jsonl",` + fmt.Sprintf(form, quoted(text)) + "}"
			checkMeansTheSame(t, m, "claude", agent.HookCall{Payload: []byte(payload)}, false)
		}
	}
}

func TestAMessageThatComesBackAsAPromptMeansTheSameMasked(t *testing.T) {
	t.Parallel()
	for _, sender := range []model.Actor{model.ActorUser, model.ActorScript} {
		payload := fmt.Appendf(nil, `{"hook_event_name":"BeforeAgent","session_id":"s","prompt":%s}`, quoted(agent.Attributed("go on", sender)))
		checkMeansTheSame(t, New(), "gemini", agent.HookCall{Payload: payload}, false)
	}
}

func TestCodexsThreadsAreToldApartMasked(t *testing.T) {
	t.Parallel()
	const session, reviewer = "0199aaaa-0000-4000-8000-000000000001", "0199bbbb-0000-4000-8000-000000000002"
	m := New()
	for _, thread := range []string{session, reviewer} {
		payload := fmt.Appendf(nil, `{"hook_event_name":"UserPromptSubmit","session_id":%q,"prompt":"go",
			"transcript_path":"/c/sessions/rollout-2026-01-02T09-00-00-%s.jsonl"}`, session, thread)
		checkMeansTheSame(t, m, "codex", agent.HookCall{Payload: payload}, false)
		if masked := m.Data(payload); bytes.Contains(masked, []byte(thread[:8])) || bytes.Contains(masked, []byte("2026-01")) {
			t.Errorf("the rollout's name is still in %s", masked)
		}
	}
}

func TestCapturesLoseTheirTextAndKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	const captures = "../../../../shared/captures/"
	if _, err := os.Stat(captures); err != nil {
		t.Skip("needs ../shared/captures, which is no part of this repository")
	}
	m := New()
	err := fs.WalkDir(os.DirFS(captures), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		payloads, isLines := [][]byte{read(t, captures+path)}, strings.HasSuffix(path, ".jsonl")
		if isLines {
			payloads = slices.Collect(bytes.Lines(payloads[0]))
		}
		folder, _, _ := strings.Cut(path, "/")
		for _, payload := range payloads {
			checkOnlyStructureIsLeft(t, path, payload, m.Data(payload))
			checkMeansTheSame(t, m, model.Agent(strings.TrimSuffix(folder, "-code")), agent.HookCall{Payload: payload}, isLines)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// checkOnlyStructureIsLeft takes away the masks and the set phrases. Each word that
// is left must be in words.go, and each figure a time, a version or a count.
func checkOnlyStructureIsLeft(t *testing.T, path string, payload, masked []byte) {
	t.Helper()
	left := string(masked)
	for _, phrase := range slices.Concat(openings, noticePhrases) {
		left = strings.ReplaceAll(left, phrase, " ")
	}
	for _, word := range wordPattern.FindAllString(harmless.ReplaceAllString(left, " "), -1) {
		isNumber := strings.Trim(word, "0123456789") == ""
		if isNumber && len(word) > 5 && bytes.Contains(payload, []byte(word)) || !isNumber && !listed[strings.ToLower(word)] {
			t.Errorf("%s keeps %q in %.300s", path, word, masked)
		}
	}
}

var (
	wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{L}+|\d+`)
	harmless    = regexp.MustCompile(`x[a-z2-7]{10}(\b|_)|"\d{4}-\d\d-\d\dT[\d:.]+Z"|(At|_at|Since|timestamp|_tokens|Tokens|_window)":\d+`)
	listed      = func() set {
		source, _ := os.ReadFile("words.go")
		return setOf("true false null projects jsonl", strings.ToLower(strings.Join(wordPattern.FindAllString(string(source), -1), " ")))
	}()
)
