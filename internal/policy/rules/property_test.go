package rules

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

// frames are the ways to put commands into a line. Each @ takes one, which may be such a line again.
var frames = []string{
	"@; @", "@\n@", "@ && @", "@ || @", "{ @; } | { @; }", "{ @; } |& { @; }", "{ @; } & @", "( @ )", "! { @; }", "time { @; }",
	"if @; then @; elif @; then @; else @; fi", "while @; do @; done", "until @; do @; done", "for a in b c; do @; done",
	"for a in $( @ ); do @; done", `case "$( @ )" in "$( @ )") @;; *) @;; esac`, `[[ -n "$( @ )" ]]`, `[[ "$( @ )" == "$( @ )" ]]`,
	"echo $( @ )", `echo "a $( @ ) b"`, "a=$( @ ); true", "cat <( @ )", `git commit -m "$( @ )"`, `go test <<<"$( @ )"`,
	"{ @; } 2>&1 >/dev/null", "( cd src && { @; } )",
}

var (
	allowedCommands = []string{"go test ./...", "ls -la", "git status", "timeout 5 npm run build", "echo 'touch a; b'", "CI=1 go test 2>&1"}
	otherCommands   = []string{
		"touch a", "go run .", "git push", "./go test", "ls > a", "cat .env", "PATH=. ls", "$a", "eval ls", "echo `touch a`", "go test -exec a", "timeout 5 touch a",
	}
)

// generate returns a line with an @ for each of its commands.
func generate(random *rand.Rand, depth int) string {
	if depth == 0 || random.IntN(5) == 0 {
		return "@"
	}
	pieces := strings.Split(frames[random.IntN(len(frames))], "@")
	for i := range len(pieces) - 1 {
		pieces[i] += generate(random, depth-1)
	}
	return strings.Join(pieces, "")
}

func TestOneCommandThatIsNotAllowedMakesAnyLineAsk(t *testing.T) {
	t.Parallel()
	random, set := rand.New(rand.NewPCG(13, 1)), NewSet(everyday, shop)
	allowed, places := 0, 0
	for range 250 {
		format := strings.ReplaceAll(generate(random, 3), "@", "%s")
		commands := make([]any, strings.Count(format, "%s"))
		for i := range commands {
			commands[i] = allowedCommands[random.IntN(len(allowedCommands))]
		}
		verdict := func() model.Verdict {
			return set.Judge(policy.Analyse(bash(fmt.Sprintf(format, commands...)), shop), claude)
		}
		if verdict().Action != model.RuleAllow {
			continue // as when a loop's body sets a variable
		}
		allowed++
		for i, kept := range commands {
			for _, joint := range []string{"%[2]s", "%[1]s; %[2]s", "%[2]s && %[1]s", "%[1]s | %[2]s"} {
				other := otherCommands[random.IntN(len(otherCommands))]
				commands[i] = strings.NewReplacer("%[1]s", fmt.Sprint(kept), "%[2]s", other).Replace(joint)
				if places++; verdict().Action != model.RuleAsk {
					t.Fatalf("allowed: "+format, commands...)
				}
			}
			commands[i] = kept
		}
	}
	if allowed < 200 {
		t.Errorf("only %d lines were allowed to begin with, with %d changes", allowed, places)
	}
}

func FuzzAnAllowedLineAsksOnceACommandIsAdded(f *testing.F) {
	for _, frame := range frames {
		f.Add(strings.ReplaceAll(frame, "@", "ls src/*"))
	}
	f.Add("git commit -m \"$(cat <<'EOF'\na\nEOF\n)\"")
	set := NewSet(everyday, shop)
	f.Fuzz(func(t *testing.T, line string) {
		verdict := set.Judge(policy.Analyse(bash(line), shop), claude)
		if text := verdict.Why + strings.Join(verdict.Warnings, ""); strings.ContainsAny(text, "\x1b\r\n") {
			t.Errorf("not a safe line: %q", text)
		}
		if verdict.Action != model.RuleAllow {
			return
		}
		for _, longer := range []string{"touch a\n" + line, line + "\n\ntouch a"} {
			if set.Judge(policy.Analyse(bash(longer), shop), claude).Action != model.RuleAsk {
				t.Errorf("allowed: %q", longer)
			}
		}
	})
}

func FuzzQuotedWordsReadBackTheSame(f *testing.F) {
	f.Add("A=b", "it's *")
	f.Add("if", "~")
	f.Fuzz(func(t *testing.T, program, arg string) {
		if model.Line(program) != program || model.Line(arg) != arg || strings.Contains(program+arg, "…") {
			t.Skip("no rule can name it")
		}
		r, err := compile(model.Rule{Action: model.RuleAllow, Command: Quote([]string{program, arg})}, shop)
		if err != nil || len(r.words) != 2 || !r.words[1].IsLiteral() || r.words[0][0] != program || r.words[1][0] != arg {
			t.Errorf("%s: got %+v, %v", Quote([]string{program, arg}), r, err)
		}
	})
}

func BenchmarkJudgeWith1000Rules(b *testing.B) {
	list := everyday
	for i := len(list); i < 1000; i++ {
		list = append(allowing(fmt.Sprint("go task", i)), list...)
	}
	set := NewSet(list, shop)
	for b.Loop() {
		if set.Judge(policy.Analyse(bash("cd src && go test ./... 2>&1 | tail -5"), shop), claude).Action != model.RuleAllow {
			b.Fatal("not allowed")
		}
	}
}
