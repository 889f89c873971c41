package danger_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/danger"
	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// shop is a project that holds every path, so that no warning comes from where a file is.
var shop = policy.Env{
	Cwd: "/", Root: "/", Home: "/home/dev",
	FollowLinks: func(path string) string { return path },
	Exists:      func(string) bool { return false },
}

// harmsOf returns the warnings on a line that come from this package.
func harmsOf(line string) []string {
	return slices.DeleteFunc(policy.Analyse(model.Content{Command: line}, shop).Warnings, func(warning string) bool {
		return slices.ContainsFunc([]string{"outside the project", "secrets file", "runs a", "checked"}, func(other string) bool {
			return strings.Contains(warning, other)
		})
	})
}

// An example is a line of shell, with its warnings joined by "; ".
type example struct{ line, want string }

func examples(t testing.TB) []example {
	text, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []example
	var want string
	for line := range strings.SplitSeq(string(text), "\n") {
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			want = strings.Trim(line, "[]")
		default:
			all = append(all, example{strings.ReplaceAll(line, "⏎", "\n"), want})
		}
	}
	return all
}

func TestEachCommandRaisesItsWarningsAndNoOthers(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t) {
		if got := strings.Join(harmsOf(e.line), "; "); got != e.want {
			t.Errorf("%s\ngot %q, want %q", e.line, got, e.want)
		}
	}
}

func TestTheManualListsEveryWarning(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/review.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range examples(t) {
		for warning := range strings.SplitSeq(e.want, "; ") {
			if warning != "" && !strings.Contains(string(manual), "| "+warning+" |") {
				t.Fatalf("docs/review.md has no row for %q", warning)
			}
		}
	}
}

func sharedCommands(t *testing.T, name string) []string {
	text, err := os.ReadFile("../../../../shared/commands/" + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the shared commands are not beside the checkout")
	} else if err != nil {
		t.Fatal(err)
	}
	var commands []string
	for line := range strings.Lines(string(text)) {
		var row struct{ Command string }
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		commands = append(commands, row.Command)
	}
	return commands
}

func TestEverySharedDestructiveCommandIsMarked(t *testing.T) {
	t.Parallel()
	for _, line := range sharedCommands(t, "danger.jsonl") {
		if len(harmsOf(line)) == 0 {
			t.Errorf("no warning on %s", line)
		}
	}
}

func TestFewRealCommandsAreMarked(t *testing.T) {
	t.Parallel()
	lines := sharedCommands(t, "history.jsonl")
	marked := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return len(harmsOf(line)) == 0 })
	t.Logf("%d of %d are marked", len(marked), len(lines))
	if len(marked)*100 >= len(lines)*3 {
		t.Errorf("want under 3%%, got:\n%s", strings.Join(marked, "\n"))
	}
}

func FuzzWarningsAreFixedPhrases(f *testing.F) {
	known := map[string]bool{}
	for _, e := range examples(f) {
		f.Add(e.line)
		for warning := range strings.SplitSeq(e.want, "; ") {
			known[warning] = true
		}
	}
	f.Add(strings.Repeat("npx -a ", 500) + "rm -r a")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		for _, warning := range danger.Of(shell.Command{Name: words[0], Args: words[1:], Input: line}, new(shell.Budget)) {
			if !known[warning] {
				t.Errorf("%q is the heading of no example", warning)
			}
		}
	})
}

func BenchmarkOf(b *testing.B) {
	for name, line := range map[string]string{
		"everyday": "go test ./...",
		"runner":   "docker compose exec -T db psql -c TRUNCATE",
		"hostile":  strings.Repeat("npx -a ", 9000),
	} {
		words := strings.Fields(line)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				danger.Of(shell.Command{Name: words[0], Args: words[1:]}, new(shell.Budget))
			}
		})
	}
}
