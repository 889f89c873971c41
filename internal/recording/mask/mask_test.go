package mask

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
)

// TestMain seeds the property tests. -rapid.seed=0 explores afresh.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// planter makes JSON of any shape, with secrets wherever text or a number can be.
type planter struct {
	*rapid.T
	known   vocabulary
	secrets []string
}

func (p *planter) secret(forms ...string) string {
	secret := rapid.StringMatching(rapid.SampledFrom(forms).Draw(p.T, "form")).Draw(p.T, "secret")
	p.secrets = append(p.secrets, secret)
	return secret
}

func (p *planter) text() string {
	secret := p.secret(`sk-[A-Za-z0-9]{12}`, `zq[a-z]{7}`, `Zq[a-z]{3}[0-9][A-Z][a-z]{4}`, `[а-я]{6}`, `10\.\d{1,3}\.\d{1,3}\.\d{1,3}`, `[1-9]\d{15}`)
	around := append([]string{
		"%s", "/home/%s/.codex/a.go", "../%s", "curl -u %s", "line\n%s", `{"command":"%s"}`, `{"%s":1}`, `[{"type":"%s"`, "session_%s", "2.1.0-%s",
		"2026-01-02T03:04:05Z %s", "%s needs your permission", "--print=%s", "--%s",
		"<%s-message>", `<agent-message from="%s">`, "<system-reminder>a</system-reminder>%s", apiError + `{"message":"%s"}`, "/a/projects/b/%s.jsonl",
		"/%s/rollout-2026-01-02T09-00-00-0199aaaa-0000-4000-8000-000000000001.jsonl", "/a/rollout-2026-01-02T09-00-00-0199aaaa-0000-4000-8000-000000000001%s.jsonl",
	}, openings...)
	form := rapid.SampledFrom(around).Draw(p.T, "around")
	if !strings.Contains(form, "%s") {
		form += "%s"
	}
	return strings.Replace(form, "%s", secret, 1)
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func (p *planter) value(depth int) string {
	switch kind := rapid.IntRange(0, 6).Draw(p.T, "kind"); {
	case kind == 0:
		return p.secret(`[1-9]\d{15}`, `-[1-9]\d{9}`, `[1-9]\.\d{8}`)
	case kind == 1 || depth == 0:
		return quoted(p.text())
	case kind == 2:
		return quoted(p.value(depth - 1))
	case kind == 3:
		return "[" + p.value(depth-1) + "," + p.value(depth-1) + "]"
	default:
		return p.object(depth)
	}
}

func (p *planter) object(depth int) string {
	var members []string
	for range rapid.IntRange(1, 4).Draw(p.T, "members") {
		key := rapid.SampledFrom(append(slices.Sorted(maps.Keys(p.known.fields)), "hook_event_name")).Draw(p.T, "key")
		if rapid.IntRange(0, 3).Draw(p.T, "is unknown") == 0 {
			key = p.text()
		}
		members = append(members, quoted(key)+":"+p.value(depth-1))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestNoSecretSurvivesWhereverItIs(t *testing.T) {
	t.Parallel()
	m := New()
	rapid.Check(t, func(t *rapid.T) {
		p := &planter{T: t, known: m.known}
		payload := p.object(3)
		if rapid.IntRange(0, 9).Draw(t, "is torn") == 0 {
			payload = payload[:len(payload)-1]
		}
		masked := m.Data([]byte(payload))
		if json.Valid(masked) != json.Valid([]byte(payload)) || string(masked) != string(m.Data([]byte(payload))) {
			t.Fatalf("%s becomes %s", payload, masked)
		}
		all := fmt.Sprint(string(masked), m.Args([]string{p.text(), p.text()}), m.Ending(model.Ending{Reason: p.text(), Choices: [][]string{{p.text()}}}))
		for _, secret := range p.secrets {
			if strings.Contains(all, secret) {
				t.Fatalf("%s is still in %s", secret, all)
			}
		}
	})
}

func TestWhatIsKept(t *testing.T) {
	t.Parallel()
	m := New()
	for payload, kept := range map[string]bool{
		`{"hook_event_name":"PreToolUse","tool_name":"Bash","permission_mode":"plan"}`:      true,
		`{"hook_event_name":"TeleportStarted"}`:                                             true,
		`{"type":"task_paused","version":"2.1.273","timestamp":"2026-01-02T03:04:05.006Z"}`: true,
		`{"statusUpdatedAt":1789617580056,"message":{"usage":{"input_tokens":31000}}}`:      true,
		`{"prompt":"","stop_hook_active":true,"transcript_path":null}`:                      true,

		`{"hook_event_name":"hunter"}`:                        false,
		`{"tool_input":{"hook_event_name":"CorrectHorse"}}`:   false,
		`{"message":{"hook_event_name":"CorrectHorse"}}`:      false,
		`{"type":"task_payroll"}`:                             false,
		`{"tool_name":"task_created"}`:                        false,
		`{"prompt":"Stop"}`:                                   false,
		`{"pid":1234}`:                                        false,
		`{"tool_input":{"version":"1.2.3"}}`:                  false,
		`{"tool_input":{"input_tokens":1234}}`:                false,
		`{"tool_response":{"timestamp":1789617580056}}`:       false,
		`{"toolUseResult":{"status":"busy"}}`:                 false,
		`{"text":"{\"timestamp\":\"2026-01-02T03:04:05Z\"}"}`: false,
	} {
		if got := string(m.Data([]byte(payload))); (got == payload) != kept {
			t.Errorf("%s becomes %s", payload, got)
		}
	}
}

func TestEqualThingsStayEqualWithinOneRecording(t *testing.T) {
	t.Parallel()
	m := New()
	var masked struct {
		Cwd   string `json:"cwd"`
		Input struct {
			Path     string            `json:"file_path"`
			Question string            `json:"question"`
			Answers  map[string]string `json:"answers"`
		} `json:"tool_input"`
	}
	payload := `{"cwd":"/src/shop","tool_input":{"file_path":"/src/shop/a/../b.go","question":"Which?","answers":{"Which?":"Teal"}}}`
	if err := json.Unmarshal(m.Data([]byte(payload)), &masked); err != nil {
		t.Fatal(err)
	}
	if want := masked.Cwd + "/" + m.Text("a") + "/../" + m.Text("b.go"); masked.Input.Path != want || masked.Input.Answers[masked.Input.Question] != m.Text("Teal") {
		t.Errorf("got %+v, want the path %s", masked, want)
	}
	if m.Text("a") == m.Text("b") || m.Text("a") == New().Text("a") {
		t.Error("two texts, or two recordings, share a mask")
	}
}

func FuzzData(f *testing.F) {
	f.Add(`{"prompt":"{\"a\":[1]}","type":"user"}`)
	f.Add(strings.Repeat("[", 500) + strings.Repeat("]", 500))
	m := New()
	f.Fuzz(func(t *testing.T, data string) {
		if masked := m.Data([]byte(data)); json.Valid(masked) != json.Valid([]byte(data)) || model.IsTooDeep(masked) != (json.Valid(masked) && model.IsTooDeep([]byte(data))) {
			t.Errorf("%q becomes %q", data, masked)
		}
	})
}
