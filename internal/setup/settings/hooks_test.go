package settings_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/setup/settings"
)

func tableOf(syntax settings.Syntax) settings.HookTable {
	return settings.HookTable{Syntax: syntax, IsOurs: func(command string) bool { return strings.HasPrefix(command, "ours") }}
}

func hooks(command string, events ...string) []settings.Hook {
	var hooks []settings.Hook
	for _, event := range events {
		hooks = append(hooks, settings.Hook{Event: event, Command: command, Timeout: 10})
	}
	return hooks
}

func set(t *testing.T, file, original []byte, hooks []settings.Hook) []byte {
	t.Helper()
	result, err := tableOf(settings.CommentedJSON).Set(file, original, hooks)
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, file)
	}
	return result
}

const theirs = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}`

func crowded() string {
	var groups []string
	for i := range 50 {
		groups = append(groups, fmt.Sprintf(`      {"hooks": [{"type": "command", "command": "check %d \u003e\/tmp", "future": 1.50}]}`, i))
	}
	return "{\n  \"zeta\": 1e3,\n  \"hooks\": {\n    \"Stop\": [\n" + strings.Join(groups, ",\n") + "\n    ],\n    \"Later\": 7\n  },\n  \"alpha\": \"é\"\n}\n"
}

// savedFiles are settings as people save them.
var savedFiles = map[string]string{
	"empty file":         "",
	"blank file":         " \n",
	"only a BOM":         "\ufeff",
	"empty object":       "{}",
	"spaced object":      "{\n\n}\n",
	"one line":           `{"model":"opus"}`,
	"BOM":                "\ufeff{\n  \"model\": \"opus\"\n}\n",
	"CRLF and tabs":      "{\r\n\t\"model\": \"opus\"\r\n}\r\n",
	"no final newline":   "{\n    \"model\": \"opus\"\n}",
	"empty hooks":        `{"hooks": {}}`,
	"spaced empty hooks": "{\n  \"hooks\": {\n  },\n  \"model\": \"opus\"\n}\n",
	"empty event":        "{\n  \"hooks\": {\"Stop\": [ ]}\n}\n",
	"their hook":         `{"hooks": {"Stop": [` + theirs + ` ]} }`,
	"empty group":        `{"hooks": {"Stop": [{"hooks": []}]}}`,
	"repeated key":       `{"hooks": {"Stop": [` + theirs + `]}, "hooks": {}}`,
	"fifty hooks":        crowded(),
	"comments":           "// mine\n{\n  \"model\": \"opus\" // the best\n  /* end */\n}\n",
	"only comments":      "{\n  // nothing yet\n}\n",
	"comment in hooks":   "{\"hooks\": { // none\n}}",
	"comment outside":    "// mine\n{}\n",
}

// checkRoundTrip checks what must hold for any file that can be edited.
func checkRoundTrip(t *testing.T, original []byte) {
	t.Helper()
	wanted := hooks("ours > log", "Stop", "Start")
	installed := set(t, original, original, wanted)
	if commands, err := tableOf(settings.CommentedJSON).Entries(installed); err != nil || len(commands) != 2 {
		t.Fatalf("installed %+v (%v) in:\n%s", commands, err, installed)
	}
	if again := set(t, installed, original, wanted); !bytes.Equal(again, installed) {
		t.Errorf("a second install changed the file:\n%s", cmp.Diff(string(installed), string(again)))
	}
	upgraded := set(t, installed, original, hooks("ours moved", "Start", "End"))
	for _, file := range [][]byte{installed, upgraded} {
		if restored := set(t, file, original, nil); !bytes.Equal(restored, original) || (restored == nil) != (original == nil) {
			t.Errorf("uninstall gave %q, want %q", restored, original)
		}
	}
}

func TestInstallThenUninstallReturnsTheOriginalBytes(t *testing.T) {
	t.Parallel()
	t.Run("no file", func(t *testing.T) { checkRoundTrip(t, nil) })
	for name, file := range savedFiles {
		t.Run(name, func(t *testing.T) { checkRoundTrip(t, []byte(file)) })
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, file := range savedFiles {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		plain, plainErr := tableOf(settings.PlainJSON).Set(file, file, hooks("ours", "Stop"))
		if plainErr == nil && !json.Valid(bytes.TrimPrefix(plain, []byte("\ufeff"))) {
			t.Fatalf("wrote broken JSON: %q", plain)
		}
		table := tableOf(settings.CommentedJSON)
		present, _ := table.Entries(file)
		if _, err := table.Set(file, file, hooks("ours", "Stop", "Start", "End")); err == nil && len(present) == 0 {
			checkRoundTrip(t, file)
		}
	})
}

func TestWhatIsAddedLooksLikeTheRest(t *testing.T) {
	t.Parallel()
	const handler = `{"hooks":[{"type":"command","command":"ours > log","timeout":10}]}`
	for file, want := range map[string]string{
		`{"a":1}`: `{"a":1,"hooks":{"Stop":[` + handler + `]}}`,
		"{\r\n\t\"a\": 1 // one\r\n}": strings.ReplaceAll(`{
	"a": 1, // one
	"hooks": {
		"Stop": [
			{
				"hooks": [
					{
						"type": "command",
						"command": "ours > log",
						"timeout": 10
					}
				]
			}
		]
	}
}`, "\n", "\r\n"),
	} {
		if diff := cmp.Diff(want, string(set(t, []byte(file), nil, hooks("ours > log", "Stop")))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestLaterEditsSurviveAnUninstall(t *testing.T) {
	t.Parallel()
	const ours = `{"command": "ours"}`
	for _, c := range []struct{ name, edited, want string }{
		{"a key after ours", `{"hooks": {"Stop": [{"hooks": [` + ours + `]}]}, "model": "x"}`, `{ "model": "x"}`},
		{"a group after ours", `{"hooks": {"Stop": [{"hooks": [` + ours + `]},` + theirs + `]}}`, `{"hooks": {"Stop": [` + theirs + `]}}`},
		{"a hook in our group", `{"hooks": {"Stop": [{"hooks": [{"command": "lint"} , ` + ours + `]}]}}`, `{"hooks": {"Stop": [{"hooks": [{"command": "lint"} ]}]}}`},
		{"an empty event", `{"hooks": {"Stop": [{"hooks": [` + ours + `]}],"End": []}}`, `{"hooks": {"End": []}}`},
		{"a comment before ours", "{\"a\": 1, // why\n\"hooks\": {\"Stop\": [{\"hooks\": [" + ours + "]}]}}", "{\"a\": 1 // why\n}"},
	} {
		if got := set(t, []byte(c.edited), nil, nil); string(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAHookIsUpdatedWhereItStands(t *testing.T) {
	t.Parallel()
	file := `{"hooks":{"Stop":[{"hooks":[{"command":"ours old","mine":true}]},` + theirs + `,{"hooks":[{"command":"ours twice"}]}]}}`
	want := `{"hooks":{"Stop":[{"hooks":[{"command":"ours new","mine":true,"timeout":10}]},` + theirs + `]}}`
	if got := set(t, []byte(file), nil, hooks("ours new", "Stop")); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBrokenFilesAreRefusedWithTheirLine(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":           "line 3",
		"\ufeff{\r\n\"a\": [1,\r\n]}":      "line 2: JSON allows no comma",
		"{\n\n// note\n}":                  "line 3: JSON allows no comments",
		"{\n\"a\": ":                       "line 2",
		"{}\n{}":                           "line 2",
		"\n[]":                             "line 2: the settings must be an object",
		"{\n\"hooks\": null}":              `line 2: the value of "hooks" must be in { }`,
		"{\"hooks\": {\n\n\"Stop\": {}}}":  `line 3: the value of "Stop" must be in [ ]`,
		"\xff\xfe{\x00}\x00":               "UTF-16",
		"{\"a\": \"two\nlines\", \"b\":1}": "line 1",
	} {
		if _, err := tableOf(settings.PlainJSON).Set([]byte(file), nil, hooks("ours", "Stop")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}
