package rulefile

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
	"github.com/agenttui/agenttui/model"
)

// TestMain seeds the property test. -rapid.seed=0 explores afresh.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func adding(list ...model.Rule) model.RuleChange { return model.RuleChange{Add: list} }

func removing(commands ...string) (change model.RuleChange) {
	for _, command := range commands {
		change.Remove = append(change.Remove, allow(command).ID()[:6])
	}
	return change
}

func TestChangeKeepsTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	a, b, c := Format([]model.Rule{allow("a")}), Format([]model.Rule{allow("b")}), Format([]model.Rule{allow("c")})
	scoped := model.Rule{Action: "allow", Command: "c", In: "/src"}
	reworded := model.Rule{Action: "allow", Command: "a", Reason: "new"}
	for name, test := range map[string]struct {
		before string
		change model.RuleChange
		after  string
	}{
		"add":                      {"# Mine.\n" + a, adding(allow("b")), "# Mine.\n" + a + "\n" + b},
		"add after no last ending": {strings.TrimSpace(a), adding(allow("b")), a + "\n" + b},
		"add only once":            {a, adding(allow("a"), allow("b"), allow("b")), a + "\n" + b},
		"add a reason":             {a + "\n" + b, adding(reworded), a + "reason = \"new\"\n\n" + b},
		"keep a reason":            {a + "reason = 'old'\n", adding(allow("a")), a + "reason = 'old'\n"},
		"change a reason":          {a + "reason = '''\nold'''\n", adding(reworded), a + "reason = \"new\"\n"},
		"remove the first":         {a + "\n" + b, removing("a"), b},
		"remove the last two":      {a + "\n" + b + "\n" + c, removing("c", "b"), a},
		"remove both copies":       {a + "\n" + b + "\n" + a, removing("a"), b},
		"its own comments go":      {a + "\n# For b.\n" + b + "# in = '/x'\n\n# For c.\n" + c, removing("b"), a + "\n# For c.\n" + c},
		"the file's comment stays": {"# Mine.\n" + a, removing("a"), "# Mine.\n"},
		"a group's comment stays":  {a + "\n# Both.\n" + b + "\n" + c, removing("b"), a + "\n# Both.\n\n" + c},
		"the next's comment stays": {a + "# For b.\n" + b, removing("a"), "# For b.\n" + b},
		"a rule that is off stays": {a + "\n# [[rule]]\n# tool = 'x'\n" + b, removing("b"), a + "\n# [[rule]]\n# tool = 'x'\n"},
		"text is not a comment":    {a + "reason = '''\n\n# x'''\n" + b, removing("b"), a + "reason = '''\n\n# x'''\n"},
		"replace in place": {
			"# For a.\n[[rule]]\ncommand = 'a'\n# Why.\naction = 'allow' # Sure.\n\n" + b,
			model.RuleChange{Remove: removing("a").Remove, Add: []model.Rule{scoped}},
			"# For a.\n[[rule]]\ncommand = \"c\"\n# Why.\naction = 'allow' # Sure.\nin = \"/src\"\n\n" + b,
		},
		"replace with one that is there": {a + "\n" + b, model.RuleChange{Remove: removing("a").Remove, Add: []model.Rule{allow("b")}}, b},
	} {
		for form, save := range savedAs() {
			path := fileWith(t, save(test.before))
			err := Change(path, test.change)
			if diff := cmp.Diff(save(test.after), contentOf(t, path)); err != nil || diff != "" {
				t.Errorf("%s, in %s: %v\n%s", name, form, err, diff)
			}
		}
	}
}

func TestARefusedChangeTouchesNothing(t *testing.T) {
	t.Parallel()
	var many []model.Rule
	starts, shared := map[model.RuleID]bool{}, model.RuleID("")
	for i := 0; shared == ""; i++ {
		many = append(many, allow(fmt.Sprint("make ", i)))
		if start := many[i].ID()[:1]; starts[start] {
			shared = start
		} else {
			starts[start] = true
		}
	}
	for name, test := range map[string]struct {
		before string
		change model.RuleChange
		want   error
	}{
		"a broken file":    {"[[rule]\n", adding(allow("a")), model.ErrConflict},
		"an unknown id":    {Format(many), model.RuleChange{Remove: []model.RuleID{many[0].ID(), "zz"}}, model.ErrNotFound},
		"an ambiguous id":  {Format(many), model.RuleChange{Remove: []model.RuleID{shared}}, model.ErrConflict},
		"an empty id":      {Format(many[:1]), model.RuleChange{Remove: []model.RuleID{""}}, model.ErrInvalid},
		"a blank folder":   {"", adding(allow("a"), model.Rule{Action: "allow", Command: "b", In: " "}), model.ErrInvalid},
		"nothing to match": {"", adding(model.Rule{Action: "allow"}), model.ErrInvalid},
		"bytes, not text":  {"", adding(model.Rule{Action: "deny", Command: "a", Reason: "\xff"}), model.ErrInvalid},
	} {
		path := fileWith(t, test.before)
		if err := Change(path, test.change); !errors.Is(err, test.want) || contentOf(t, path) != test.before {
			t.Errorf("%s: got %v, want %v, and the file is now %q", name, err, test.want, contentOf(t, path))
		}
	}
}

func TestChangeFollowsALinkAndKeepsTheMode(t *testing.T) {
	t.Parallel()
	target, link := filepath.Join(t.TempDir(), "dotfiles", "rules.toml"), filepath.Join(t.TempDir(), "rules.toml")
	must(t, os.Symlink(target, link))
	for i, mode := range []os.FileMode{0o600, 0o644} {
		must(t, Change(link, adding(allow(fmt.Sprint("make ", i)))))
		info, err := os.Lstat(target)
		must(t, err)
		if got, _ := Load(target); len(got) != i+1 || info.Mode() != mode {
			t.Errorf("got %v with mode %v, want %v", got, info.Mode(), mode)
		}
		must(t, os.Chmod(target, 0o644))
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	const writers = 12
	path := filepath.Join(t.TempDir(), "new", "rules.toml")
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			if err := Change(path, adding(allow(fmt.Sprint("make ", i)))); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if got, err := Load(path); len(got) != writers {
		t.Errorf("got %d rules and %v, want %d", len(got), err, writers)
	}
}

func TestAnyTextReadsBackTheSame(t *testing.T) {
	t.Parallel()
	awkward := rapid.SampledFrom([]string{`"`, `'''`, `\`, "\n[[rule]]\n", "\r", "\x00", "\x1b[2J", "\x7f", "\u009b", "\u202e", "\ufeff", "\ufffd", "\U000e0001", "#"})
	text := rapid.Map(rapid.SliceOf(rapid.OneOf(awkward, rapid.String())), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		const kept = "# Mine.\n[[rule]]\naction = 'allow'\ncommand = 'make'\n"
		before := []byte(savedAs()[rapid.SampledFrom([]string{"LF", "CRLF", "UTF-16 LE"}).Draw(t, "form")](kept))
		rule := model.Rule{
			Action: model.RuleDeny, Command: "npm", Session: "s-id" + model.SessionID(text.Draw(t, "session")),
			Until: time.Unix(rapid.Int64Range(1e9, 4e9).Draw(t, "until"), 0), Reason: text.Draw(t, "reason"),
		}
		after, err := changed("", before, adding(rule))
		got, errRead := fromFile("", after, err)
		if diff := cmp.Diff([]model.Rule{allow("make"), rule}, Rules(got)); errRead != nil || diff != "" {
			t.Fatalf("%v\n%s", errRead, diff)
		}
		if written := Format([]model.Rule{rule}); model.Text(written) != written {
			t.Fatalf("%q is not safe to print", written)
		}
		if again, err := changed("", after, model.RuleChange{Remove: []model.RuleID{rule.ID()}}); string(again) != string(before) {
			t.Fatalf("after removing it: %q, %v", again, err)
		}
	})
}

func BenchmarkAThousandRulesAtOnce(b *testing.B) {
	var add, remove model.RuleChange
	for i := range 1000 {
		rule := allow(fmt.Sprint("make ", i))
		add.Add, remove.Remove = append(add.Add, rule), append(remove.Remove, rule.ID())
	}
	path := filepath.Join(b.TempDir(), "rules.toml")
	for b.Loop() {
		// The second time, each rule is there already.
		if err := errors.Join(Change(path, add), Change(path, add), Change(path, remove)); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAFileNeverGrowsTooLargeToRead(t *testing.T) {
	t.Parallel()
	rule := Format([]model.Rule{allow("a")})
	text := strings.Repeat("#", tomlfile.MaxBytes-len(rule)-1) + "\n" + rule
	path := fileWith(t, text)
	if err := Change(path, adding(allow("b"))); !errors.Is(err, model.ErrLimit) || contentOf(t, path) != text {
		t.Errorf("got %v", err)
	}
	must(t, Change(path, removing("a")))
}
