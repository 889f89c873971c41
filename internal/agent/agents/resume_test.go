package agents_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

func TestEveryAgentResumes(t *testing.T) {
	t.Parallel()
	want := map[model.Agent]string{
		"claude": "claude --resume s1", "codex": "codex resume s1", "gemini": "gemini --resume s1",
		"opencode": "opencode --session s1", "copilot": "copilot --resume=s1",
	}
	for _, adapter := range agents.All() {
		resumer, ok := adapter.(agent.Resumer)
		if !ok {
			t.Fatalf("%s cannot resume", adapter.Name())
		}
		argv := resumer.ResumeCommand("s1")
		if strings.Join(argv, " ") != want[adapter.Name()] || !adapter.Recognize(argv) || adapter.Traits(argv[1:]).Headless {
			t.Errorf("%s resumes with %q, want %q", adapter.Name(), argv, want[adapter.Name()])
		}
	}
}

func TestOnlyAPlainIDGoesOnACommandLine(t *testing.T) {
	t.Parallel()
	for id, want := range map[model.SessionID]bool{
		"0b1f6c1e-5d0a-4c57-9f3e-2a7d8e4b6c10": true, "ses_4f2A.1": true,
		"": false, "-p": false, "--help": false, "..": false, "a/b": false, "a b": false, "a\nb": false, "é": false,
		model.SessionID(strings.Repeat("a", 200)): false,
	} {
		if agent.IsPlainID(id) != want {
			t.Errorf("IsPlainID(%q) is not %v", id, want)
		}
	}
}

// pastFiles is one agent's folder, which only its own variable names.
type pastFiles struct {
	t     *testing.T
	agent model.Agent
	dir   string
}

func newPastFiles(t *testing.T, name model.Agent) pastFiles { return pastFiles{t, name, t.TempDir()} }

func (f pastFiles) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// path returns where the agent keeps a session of /src/billing.
func (f pastFiles) path(id string) string {
	path := filepath.Join(f.dir, "projects/-src-billing", id+".jsonl")
	if f.agent == "codex" {
		path = filepath.Join(f.dir, "sessions/2026/01/02", "rollout-2026-01-02T09-00-00-"+id+".jsonl")
	}
	f.check(os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func (f pastFiles) write(id string, lines ...string) string {
	f.check(os.WriteFile(f.path(id), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return f.path(id)
}

func (f pastFiles) list() []model.PastSession {
	lister, _ := agents.Ability[agent.PastLister](f.agent)
	env := map[string]string{"HOME": "/nowhere", map[model.Agent]string{"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}[f.agent]: f.dir}
	return slices.Collect(lister.PastSessions(func(name string) string { return env[name] }))
}

// wantOnly checks the one session's "folder branch topic", of which want may be the start. With no want there must be none.
func (f pastFiles) wantOnly(want string) {
	f.t.Helper()
	var got string
	for _, s := range f.list() {
		got += fmt.Sprintf("%s %s %s\n", s.Cwd, cmp.Or(s.Branch, "-"), s.Topic)
	}
	if !strings.HasPrefix(got, want) || want == "" && got != "" {
		f.t.Errorf("listed %.300q, want %q", got, want)
	}
}

func claudeSays(kind, content, more string) string {
	return fmt.Sprintf(`{"type":%q,"message":{"model":"opus","content":%q},"cwd":"/src/billing","gitBranch":"main"%s}`, kind, content, more)
}

func codexMeta(id, source string) string {
	return fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":"/src/billing","source":%s,"git":{"branch":"main"}}}`, id, source)
}

func codexPrompt(text string) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"user_message","message":%q}}`, text)
}

func TestClaudeCodesPastSessions(t *testing.T) {
	t.Parallel()
	const bookkeeping, autoName, name = `{"type":"permission-mode"}`, `{"type":"ai-title","aiTitle":"Rounding"}`, `{"type":"custom-title","customTitle":"Mine"}`
	prompt, reply, long := claudeSays("user", "round once", ""), claudeSays("assistant", "Done.", ""), claudeSays("assistant", strings.Repeat("x", 200_000), "")
	command := claudeSays("user", "<command-name>/review</command-name><command-args>42</command-args>", "")
	for what, test := range map[string]struct {
		lines []string
		want  string
	}{
		"the first prompt":             {[]string{bookkeeping, prompt, reply, claudeSays("user", "yes", "")}, "/src/billing main round once\n"},
		"a prompt with no reply":       {[]string{prompt}, "/src/billing main round once\n"},
		"its own title":                {[]string{prompt, reply, autoName, reply}, "/src/billing main Rounding\n"},
		"a title far from the end":     {[]string{prompt, autoName, reply, long}, "/src/billing main Rounding\n"},
		"the person's latest title":    {[]string{prompt, long, strings.Replace(name, "Mine", "Old", 1), name, autoName}, "/src/billing main Mine\n"},
		"a slash command":              {[]string{command, claudeSays("user", "Review it", `,"isMeta":true`), reply}, "/src/billing main /review 42\n"},
		"a prompt with a picture":      {[]string{`{"type":"user","message":{"content":[{"type":"image","data":"` + strings.Repeat("A", 2<<20) + `"},{"type":"text","text":"this"}]},"cwd":"/src/billing"}`}, "/src/billing - this\n"},
		"a shell that moved":           {[]string{prompt, claudeSays("assistant", "", `,"cwd":"/src/billing/web","gitBranch":"fix"`)}, "/src/billing fix round once\n"},
		"a transcript that moved":      {[]string{claudeSays("user", "go", `,"cwd":"/src/old"`), reply}, "/src/billing main go\n"},
		"no branch":                    {[]string{claudeSays("user", "go", `,"gitBranch":"HEAD"`)}, "/src/billing - go\n"},
		"damaged lines":                {[]string{"\x00\xff{", `[1]`, `{"type":7,"cwd":{}}`, prompt, `{"type":"ai-title","aiTi`}, "/src/billing main round once\n"},
		"a start that cannot be read":  {[]string{strings.Repeat("\x00", 5<<20), reply, `{"type":"last-prompt","lastPrompt":"go on"}`}, "/src/billing main go on\n"},
		"only bookkeeping":             {[]string{bookkeeping, autoName}, ""},
		"only a command with no reply": {[]string{command}, ""},
		"a subagent":                   {[]string{claudeSays("user", "look", `,"isSidechain":true`), claudeSays("assistant", "Seen.", `,"isSidechain":true`)}, ""},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			f := newPastFiles(t, "claude")
			f.write("s1", test.lines...)
			f.write("agent-a1", prompt)
			f.write("s1/subagents/a2", prompt)
			f.wantOnly(test.want)
		})
	}
}

func TestCodexsPastSessions(t *testing.T) {
	t.Parallel()
	const context = `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"# AGENTS.md instructions"}]}}`
	const paginated = `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"round once"}]}}}`
	meta, prompt := codexMeta("s1", `"cli"`), codexPrompt("round once")
	for what, test := range map[string]struct {
		lines []string
		want  string
	}{
		"legacy":          {[]string{meta, context, "{torn", prompt, codexPrompt("yes")}, "/src/billing main round once\n"},
		"paginated":       {[]string{meta, context, paginated}, "/src/billing main round once\n"},
		"the latest name": {[]string{codexMeta("named", `"cli"`), prompt}, "/src/billing main New\n"},
		"a fork":          {[]string{meta, codexMeta("named", `"cli"`), prompt}, "/src/billing main round once\n"},
		"nothing said":    {[]string{meta, context}, ""},
		"a subagent":      {[]string{codexMeta("s1", `{"subagent":{"thread_spawn":{"parent_thread_id":"s0"}}}`), prompt}, ""},
		"a reviewer":      {[]string{codexMeta("s1", `{"subagent":"review"}`), prompt}, ""},
		"no first line":   {[]string{prompt, prompt}, ""},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			f := newPastFiles(t, "codex")
			f.write("s1", test.lines...)
			const index = `{"id":"named","thread_name":"Old"}` + "\n" + `{"id":"named","thread_name":"New"}` + "\n{torn"
			f.check(os.WriteFile(filepath.Join(f.dir, "session_index.jsonl"), []byte(index), 0o600))
			f.wantOnly(test.want)
		})
	}
}

func TestOddFilesCostThePastSessionsNothing(t *testing.T) {
	t.Parallel()
	for name, linesOf := range map[model.Agent]func(id string) []string{
		"claude": func(string) []string { return []string{claudeSays("user", "go", "")} },
		"codex":  func(id string) []string { return []string{codexMeta(id, `"cli"`), codexPrompt("go")} },
	} {
		f := newPastFiles(t, name)
		f.check(syscall.Mkfifo(f.path("pipe"), 0o600))
		f.check(syscall.Mkfifo(filepath.Join(f.dir, "session_index.jsonl"), 0o600))
		f.check(os.Symlink("/dev/zero", f.path("device")))
		f.check(os.Symlink(f.path("loop"), f.path("loop")))
		f.check(os.Mkdir(f.path("folder"), 0o700))
		f.check(os.Rename(f.write("packed", "\x28\xb5\x2f\xfd"), f.path("packed")+".zst"))
		f.check(os.Truncate(f.write("empty"), 0))
		f.check(os.Truncate(f.write("zeros"), 64<<30))
		f.check(os.Truncate(f.write("huge", linesOf("huge")...), 64<<30))
		f.write("new", linesOf("new")...)
		f.write("old", linesOf("old")...)
		now := time.Now().Truncate(time.Second)
		for age, id := range []string{"new", "huge", "old"} {
			f.check(os.Chtimes(f.path(id), now, now.Add(-time.Duration(age)*time.Hour)))
		}
		var got []string
		for _, s := range f.list() {
			got = append(got, fmt.Sprint(s.Agent == name, " ", s.ID, " ", now.Sub(s.Active).Hours()))
		}
		if want := []string{"true new 0", "true huge 1", "true old 2"}; !slices.Equal(got, want) {
			t.Errorf("%s listed %q, want %q", name, got, want)
		}
	}
}

func TestPastSessionsInTheCaptures(t *testing.T) {
	t.Parallel()
	const captures = "../../../../shared/captures"
	if _, err := os.Stat(captures); err != nil {
		t.Skipf("../shared/captures is not here: %v", err)
	}
	for name, want := range map[string]string{
		"claude-code/transcripts/interrupt":          "/Users/user/project main Count from 1 to 100 with explanations\n",
		"claude-code/transcripts/prompt-aborted":     "/Users/user/project - Create file lol.txt with dummy data\n",
		"claude-code/conversations/compaction":       "/home/dev/project main Acknowledge request confirmation\n",
		"claude-code/conversations/edits-excerpt":    "/home/dev/project main check gh issue 113.",
		"claude-code/conversations/goal-vetoes-stop": "/home/dev/project main /goal You have run two",
		"claude-code/conversations/plan-then-write":  "/home/dev/project main create-calc-module\n",
		"claude-code/conversations/task-list":        "/home/dev/project main Use your task-list tool",
		"codex/rollouts/0.135-plan-and-patch":        "/home/dev/project main We are in Plan Mode.",
		"codex/rollouts/0.147-awaiting-approval":     "/home/dev/project main Create a new file called hello.txt",
		"codex/rollouts/0.147-one-turn":              "/home/dev/project main Reply with exactly this sentence",
	} {
		folder, _, _ := strings.Cut(name, "/")
		f := newPastFiles(t, model.Agent(strings.TrimSuffix(folder, "-code")))
		data, err := os.ReadFile(filepath.Join(captures, name+".jsonl"))
		f.check(err)
		f.write("s1", string(data))
		f.wantOnly(want)
	}
}
