package rulefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agenttui/agenttui/model"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.toml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func allow(command string) model.Rule { return model.Rule{Action: model.RuleAllow, Command: command} }

// savedAs has the ways in which editors save a file.
func savedAs() map[string]func(string) string {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	return map[string]func(string) string{
		"LF":        func(text string) string { return text },
		"CRLF":      crlf,
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":       func(text string) string { return "\ufeff" + text },
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
	}
}

func TestLoadReadsEveryKeyHoweverTheFileIsSaved(t *testing.T) {
	t.Parallel()
	const text = `# Mine.
[[rule]]
action = "allow"
preset = "read-only"

[[Rule]]
Action = "Deny"
command = 'npm install'
in = "~/café"
agent = "Claude"
session = "abcd"
until = 2031-01-02T03:04:05Z
reason = """
use pnpm"""
[[rule]]
action = "ask"
tool = "Edit"
path = "docs/**"
[[rule]]
action = "allow"
host = "go.dev"
`
	want := []Entry{
		{model.Rule{Action: "allow", Preset: "read-only"}, 2},
		{model.Rule{
			Action: "deny", Command: "npm install", In: "~/café", Agent: "claude", Session: "abcd",
			Until: time.Date(2031, 1, 2, 3, 4, 5, 0, time.UTC), Reason: "use pnpm",
		}, 6},
		{model.Rule{Action: "ask", Tool: "Edit", Path: "docs/**"}, 15},
		{model.Rule{Action: "allow", Host: "go.dev"}, 19},
	}
	for name, save := range savedAs() {
		got, err := Load(fileWith(t, save(text)))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestUntil(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]time.Time{
		"2031-01-02":                time.Date(2031, 1, 2, 23, 59, 59, 0, time.Local),
		"2031-01-02T03:04:05":       time.Date(2031, 1, 2, 3, 4, 5, 0, time.Local),
		"2031-01-02 03:04":          time.Date(2031, 1, 2, 3, 4, 0, 0, time.Local),
		"2031-01-02T03:04:05+02:00": time.Date(2031, 1, 2, 1, 4, 5, 0, time.UTC),
	} {
		for _, written := range []string{text, `"` + text + `"`} {
			got, err := Load(fileWith(t, Format([]model.Rule{allow("make")})+"until = "+written))
			if err != nil || !got[0].Until.Equal(want) {
				t.Errorf("until = %s: got %v, %v; want %v", written, got, err, want)
			}
		}
	}
}

func TestAMistakeNamesItsLineAndLeavesNoRules(t *testing.T) {
	t.Parallel()
	const good = "[[rule]]\naction = \"allow\"\ncommand = \"go test\"\n"
	for text, want := range map[string]string{
		good + `comand = "x"`:                                     `4: comand: unknown key; did you mean "command"?`,
		good + `directory = "~/x"`:                                `4: directory: unknown key; a rule takes action, preset`,
		good + `in = ""`:                                          `4: in: is empty`,
		good + `session = " "`:                                    `4: session: is empty`,
		good + `in = ["~/a", "~/b"]`:                              `4: in: want one text in quotes, not a list`,
		good + `in = "src"`:                                       `4: in: "src" must begin with / or ~/`,
		good + "[[rule]]\n":                                       `4: [[rule]]: the rule needs an action`,
		strings.Replace(good, "go test", "go\u00a0test", 1):       `3: command: has the invisible character U+00A0`,
		strings.Replace(good, "go test", "git push —force", 1):    `3: command: a word starts with a long dash`,
		"[[rule]]\naction = 'deny'\ntool = 'Edit|Write'":          `3: tool: "Edit|Write" is a list`,
		"[[rule]]\naction = 'deny'\nhost = 'a.example,b.example'": `3: host: "a.example,b.example" is a list`,
		"[[rule]]\naction = 'deny'\npath = 'docs/** '":            `3: path: "docs/** " has a space`,
		good + `in = 3`:                                           `4: in: want text in quotes`,
		good + `in = ~/src`:                                       `4: "in = ~/src": `,
		good + `until = "2h"`:                                     `4: until: a length of time has no start; want a date`,
		good + `until = 2h`:                                       `want a date`,
		good + `until = ""`:                                       `4: until: want a date`,
		good + `until = 18:00:00`:                                 `4: until: want a date`,
		good + `until = 2031-02-30`:                               `4: "until = 2031-02-30": want a date`,
		good + `until = "01/02/2031"`:                             `4: until: want a date`,
		good + `until = 0001-01-01T00:00:00Z`:                     `4: until: want a date`,
		good + `command = "ls"`:                                   `4: command: is set twice`,
		good + `Command = "ls"`:                                   `4: command: is set twice`,
		good + "[[rules]]\naction = \"deny\"":                     `4: [[rules]]: each rule starts with the line [[rule]]`,
		good + "[rule]\n":                                         `each rule starts with the line [[rule]]`,
		good + "[rule.scope]\n":                                   `4: [rule.scope]: `,
		"[rule]\naction = \"allow\"":                              `1: [rule]: each rule starts with the line [[rule]]`,
		"in = \"~/a\"\n" + good:                                   `1: in: is outside a rule`,
		`rule = [{action = "allow"}]`:                             `1: rule: is outside a rule`,
		good + "\n" + good + "in = \"~/half-w":                    `8: `,
	} {
		path := fileWith(t, text)
		got, err := Load(path)
		if got != nil || err == nil || !strings.HasPrefix(err.Error(), path+":") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v, %v\nwant %s", text, got, err, want)
		}
	}
}
