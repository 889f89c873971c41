package pin_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/internal/pane/pin"
)

const (
	id    = "0b1f6c1e-5d0a-4c57-9f3e-2a7d8e4b6c10"
	added = " --session-id " + id
	// here marks where the flag goes in a line. A line without it must not change.
	here = "‸"
)

var shapes = []string{
	"claude‸",
	"  claude‸  ",
	"claude‸\n",
	"claude‸\t--model\topus",
	"/usr/local/bin/claude‸",
	"~/.local/bin/claude‸ --verbose",
	`\claude‸`,
	`"claude"‸ -p hi`,
	`'/opt/my tools/claude'‸`,
	"claude‸ --model=opus",
	"claude‸ --dangerously-skip-permissions",
	"claude‸ --add-dir ../a ~/b",
	`claude‸ --allowedTools "Bash(git *)" Edit`,
	"claude‸ -w feature",
	"claude‸ --remote-control",
	"claude‸ --name doctor",
	"claude‸ --ref update",
	"claude‸ --append-subagent-system-prompt doctor",
	"claude‸ --agent mcp 'list the servers'",
	`claude‸ "fix the build"`,
	`claude‸ 'explain $HOME; then -c and --resume'`,
	`claude‸ "hello"`,
	`claude‸ "修正して 🛠️"`,
	"claude‸ 'two\nlines'",
	"claude‸ \\\n  --model opus",
	"claude‸ -- 'a prompt'",
	"claude‸ -- --continue",
	"claude‸ -- doctor",
	"claude‸ # --resume later",
	"DEBUG=1 claude‸",
	`A="b c" TOKEN=$(cat token) claude‸ --model opus`,
	"NAME=claude claude‸",
	"work-claude‸ --model opus",

	// The id is not ours to choose.
	"claude --session-id " + id,
	"claude --session-id=" + id,
	"claude --sessionId x",
	"claude --resume",
	"claude --resume=abc",
	"claude --model opus --resume abc",
	"claude --continue",
	"claude --cont",
	"claude --fork-session",
	"claude -r",
	"claude -rabc",
	"claude -c",
	"claude -c -- 'go on'",
	"claude --name -- -c",
	"claude -pc 'go on'",
	`claude "-c"`,
	`claude '--res'ume`,
	`claude \-c`,
	"claude --re\\\nsume",
	"claude 'a prompt' -c",
	"claude --from-pr 12",
	"claude --teleport",
	"claude --cloud",
	"claude --remote 'task'",
	"claude --environment staging",
	"claude -w x --tmux",

	// No session starts here.
	"claude --bg 'a task'",
	"claude --help",
	"claude -h",
	"claude --version",
	"claude -v",
	"claude mcp list",
	`claude "mcp" list`,
	"claude --debug mcp list",
	"claude --model opus doctor",
	"claude --model=opus doctor",
	"claude agents",
	"claude --verbose rc",
	"claude --verbose purge",
	`claude "sandbox"`,
	"claude attach 0b1f6c1e",
	"claude newer-subcommand",
	"claude fix the build",

	// The shell decides what the arguments are.
	"claude $FLAGS",
	`claude "$@"`,
	`claude "$(cat prompt)"`,
	"claude --model `pick`",
	`claude $'\x2dc'`,
	"claude -{p,c}",
	"claude --add-dir *",
	"$CLAUDE",

	// Not a lone command.
	"cd api && claude",
	"claude || true",
	"claude; ls",
	"claude;",
	"claude &",
	"claude\nclaude",
	"git diff | claude -p review",
	"claude -p hi | jq",
	"claude > out",
	"claude 2>&1",
	"claude <<EOF\nhi\nEOF",
	"(claude)",
	"{ claude; }",
	"! claude",
	"time claude",
	"if true; then claude; fi",

	// Not Claude Code, or not a command.
	"",
	"# claude",
	"A=claude",
	"codex",
	"claudette",
	"echo claude",
	"env A=1 claude",
	"claude 'unclosed",
	"claude --allowedTools Bash(git:*)",
	"claude\r\n",
}

func pinnerOf(program string) (agent.Pinner, bool) {
	return claude.Adapter{}, filepath.Base(program) == "claude" || program == "work-claude"
}

func TestLine(t *testing.T) {
	t.Parallel()
	for _, shape := range shapes {
		line, want := strings.Replace(shape, here, "", 1), strings.Replace(shape, here, added, 1)
		if got, changed := pin.Line(line, id, pinnerOf); got != want || changed != (want != line) {
			t.Errorf("Line(%q) = %q, %v; want %q", line, got, changed, want)
		}
	}
}

func TestJudge(t *testing.T) {
	t.Parallel()
	for want, commands := range map[agent.CommandKind][][]string{
		agent.NewSession:   {{"claude"}, {"claude", "fix the build"}, {"claude", "-p", "hi"}, {"claude", "--name", "agents"}},
		agent.OtherSession: {{"claude", "-c"}, {"claude", "hello"}, {"claude", ""}, {"npx", "-y", "@anthropic-ai/claude-code"}, {"/usr/bin/env", "-i", "claude"}},
		agent.NoSession:    {{"claude", "agents"}, {"claude", "--version"}, {"claude", "-c", "--bg"}, {"claude", "--debug", "mcp", "list"}},
	} {
		for _, argv := range commands {
			if got := pin.Judge(claude.Adapter{}, argv); got != want {
				t.Errorf("Judge(%q) = %v, want %v", argv, got, want)
			}
		}
	}
}

func TestArgsPutsTheIDBeforeAVariadicFlag(t *testing.T) {
	t.Parallel()
	got := pin.Args(claude.Adapter{}, []string{"claude", "--add-dir", "a"}, id)
	if want := []string{"claude", "--session-id", id, "--add-dir", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzLine shows that a line is left alone or gains the flag and nothing else,
// both as bytes and as the shell reads it.
func FuzzLine(f *testing.F) {
	for _, shape := range shapes {
		f.Add(strings.Replace(shape, here, "", 1))
	}
	f.Fuzz(func(t *testing.T, line string) {
		const unused = "ffffffff-0000-4000-8000-ffffffffffff"
		got, changed := pin.Line(line, unused, pinnerOf)
		if !changed || strings.Contains(line, unused) {
			if !changed && got != line {
				t.Fatalf("%q became %q, and is said to be unchanged", line, got)
			}
			return
		}
		if strings.Replace(got, " --session-id "+unused, "", 1) != line || got == line {
			t.Fatalf("%q became %q", line, got)
		}
		before, after := arguments(t, line), arguments(t, got)
		if want := slices.Insert(before, 1, "--session-id", unused); !slices.Equal(after, want) {
			t.Fatalf("%q has the arguments %q, want %q", got, after, want)
		}
		if _, again := pin.Line(got, id, pinnerOf); again {
			t.Fatalf("%q was pinned twice", got)
		}
	})
}

func arguments(t *testing.T, line string) []string {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		t.Fatalf("%q is not one command: %v", line, err)
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		t.Fatalf("%q is not a simple command", line)
	}
	var args []string
	for _, word := range call.Args {
		var text strings.Builder
		if err := syntax.NewPrinter().Print(&text, word); err != nil {
			t.Fatal(err)
		}
		args = append(args, text.String())
	}
	return args
}
