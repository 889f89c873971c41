package claude

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
)

func TestRecognize(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]bool{
		"claude": true, "claude   ": true, "/usr/local/bin/claude": true,
		"/home/u/.local/share/claude/versions/2.1.273":                   true,
		"/usr/lib/node_modules/@anthropic-ai/claude-code/cli.js":         true,
		"/usr/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe": true,
		"node_modules/@anthropic-ai/claude-agent-sdk/cli.js":             true,
		"/usr/lib/node_modules/other/cli.js":                             false,
		"/Applications/Claude.app/Contents/MacOS/Claude":                 false,
		"/src/claude/bin/make":                                           false,
		"claude-monitor":                                                 false,
		"":                                                               false,
	} {
		if got := (Adapter{}).Recognize([]string{path, "claude"}); got != want {
			t.Errorf("Recognize(%q) = %t", path, got)
		}
	}
}

func TestTraits(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]agent.Traits{
		"":                        {},
		"-p hello":                {Headless: true},
		"--model opus --print":    {Headless: true},
		"-- -p":                   {},
		"attach 0898d7e4":         {Attaches: "0898d7e4"},
		"attach --help":           {},
		"--name attach something": {},

		"-p --permission-prompt-tool mcp__agenttui__approve": {},
		"--permission-prompt-tool=stdio --print":             {},
	} {
		if got := (Adapter{}).Traits(strings.Fields(args)); got != want {
			t.Errorf("Traits(%q) = %+v, want %+v", args, got, want)
		}
	}
}

func TestConfigDir(t *testing.T) {
	t.Parallel()
	for want, env := range map[string]map[string]string{
		"/home/u/.claude": {"HOME": "/home/u"},
		"/work":           {"HOME": "/home/u", "CLAUDE_CONFIG_DIR": "/work/"},
		"":                {},
	} {
		if got := (Adapter{}).ConfigDir(func(name string) string { return env[name] }); got != want {
			t.Errorf("ConfigDir(%v) = %q, want %q", env, got, want)
		}
	}
}

func TestConfigDirOf(t *testing.T) {
	t.Parallel()
	for transcript, want := range map[string]string{
		"/c/projects/p/id.jsonl":                   "/c",
		"/projects/c/projects/projects/id.jsonl":   "/projects/c",
		"/c/projects/p/id/subagents/agent-1.jsonl": "",
		"/c/projects/id.jsonl":                     "",
		"/c/projects/p/id.json":                    "",
		"/c/projects/p/.jsonl":                     "",
		"/c/projects/p/id.jsonl/":                  "",
		"/c/x/../projects/p/id.jsonl":              "",
		"c/projects/p/id.jsonl":                    "",
		"":                                         "",
	} {
		if got, ok := (Adapter{}).ConfigDirOf(transcript); got != want || ok != (want != "") {
			t.Errorf("ConfigDirOf(%q) = %q, %t, want %q", transcript, got, ok, want)
		}
	}
}
