package config

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

const everySetting = `# every setting, none at its default
orphan_after = "5s"
orphan_action = "deny"
request_timeout = "10m"
hidden_prompt_timeout = "15s"
hold_unwatched = true
retention = "1d12h"
listen = "localhost:7437"
agent_commands = ["cc", "/opt/bin/cx = codex"]
remotes = ["devbox", "me@lab=~/bin/agenttui --home=/srv/a"]
theme = "light"
ascii = true
mouse = false
bell = false
notify_terminal = false
notify_desktop = false
notify_command = '''
cat >>alerts
'''
remind_after = "10m"
away_after = "90s"

[keys]
approve = "y"
deny = ["n", "ctrl+d"]
`

func parse(path string, data []byte) (Config, error) { return fromFile(path, data, nil) }

func TestLoadReadsEverySettingHoweverTheFileWasSaved(t *testing.T) {
	t.Parallel()
	want := Config{
		OrphanAfter: 5 * time.Second, OrphanAction: OrphanDeny,
		RequestTimeout: 10 * time.Minute, HiddenPromptTimeout: 15 * time.Second, HoldUnwatched: true, Retention: 36 * time.Hour,
		Listen:        "127.0.0.1:7437",
		AgentCommands: map[string]model.Agent{"cc": "claude", "cx": "codex"},
		Remotes:       []string{"devbox", "me@lab=~/bin/agenttui --home=/srv/a"},
		Theme:         "light", ASCII: true,
		NotifyCommand: []string{"/bin/sh", "-c", "cat >>alerts\n"},
		RemindAfter:   10 * time.Minute, AwayAfter: 90 * time.Second,
		Keys: map[string][]string{"approve": {"y"}, "deny": {"n", "ctrl+d"}},
	}
	for name, text := range map[string]string{
		"clean":            everySetting,
		"BOM":              "\ufeff" + everySetting,
		"two BOMs":         "\ufeff\ufeff" + everySetting,
		"a stray byte":     asUTF16(everySetting, binary.LittleEndian) + "\n",
		"UTF-16 and CRLF":  asUTF16(strings.ReplaceAll(everySetting, "\n", "\r\n"), binary.LittleEndian),
		"CRLF":             strings.ReplaceAll(everySetting, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(everySetting, "\n", "\r"),
		"tabs":             strings.ReplaceAll(everySetting, " = ", "\t=\t"),
		"no final newline": strings.TrimSpace(everySetting),
		"UTF-16LE":         asUTF16(everySetting, binary.LittleEndian),
		"UTF-16BE":         asUTF16(everySetting, binary.BigEndian),
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Load(path)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", name, err, diff)
		}
	}
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestNoSettingsMeansTheDefaults(t *testing.T) {
	t.Parallel()
	got, err := Load(filepath.Join(t.TempDir(), "absent.toml"))
	if err != nil || !cmp.Equal(got, Default()) {
		t.Errorf("missing file: %+v, %v", got, err)
	}
	for _, text := range []string{"", "\ufeff", " \r\n", "# nothing", "[keys]"} {
		if got, err := parse("c.toml", []byte(text)); err != nil || !cmp.Equal(got, Default()) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

// Release 247ecf7 read each of these so, except the last group.
func TestEachFormOfASettingKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	for text, change := range map[string]func(*Config){
		"retention = 0":                      func(c *Config) { c.Retention = 0 },
		"retention = '0'":                    func(c *Config) { c.Retention = 0 },
		"orphan_after = 0x0":                 func(c *Config) { c.OrphanAfter = 0 },
		"retention = ' 1.5d 30m '":           func(c *Config) { c.Retention = 36*time.Hour + 30*time.Minute },
		`"orphan_after" = """+1m"""`:         func(c *Config) { c.OrphanAfter = time.Minute },
		"listen = ''":                        func(*Config) {},
		"listen = 'LocalHost:0'":             func(c *Config) { c.Listen = "127.0.0.1:0" },
		"listen = '[::1]:7437'":              func(c *Config) { c.Listen = "[::1]:7437" },
		"remotes = 'lab'":                    func(c *Config) { c.Remotes = []string{"lab"} },
		"remotes = [' lab = at ',]":          func(c *Config) { c.Remotes = []string{" lab = at "} },
		"agent_commands = 'bin/cc'":          func(c *Config) { c.AgentCommands["cc"] = "claude" },
		"agent_commands = ['C', 'C=gemini']": func(c *Config) { c.AgentCommands["C"] = "gemini" },
		"notify_command = ' '":               func(*Config) {},
		"notify_command = 'say it'":          func(c *Config) { c.NotifyCommand = []string{"/bin/sh", "-c", "say it"} },
		"notify_command = ['say it', '']":    func(c *Config) { c.NotifyCommand = []string{"say it", ""} },
		"keys = {}":                          func(*Config) {},
		"keys = { deny = 'N' }":              func(c *Config) { c.Keys["deny"] = []string{"N"} },
		"keys.deny = ['n']":                  func(c *Config) { c.Keys["deny"] = []string{"n"} },
		"[keys]\ndeny = []":                  func(c *Config) { c.Keys["deny"] = nil },

		"Theme = 'DARK'":                 func(c *Config) { c.Theme = "dark" },
		"ORPHAN_ACTION = 'Deny'":         func(c *Config) { c.OrphanAction = OrphanDeny },
		"Agent_Commands = 'Cx=OpenCode'": func(c *Config) { c.AgentCommands["Cx"] = "opencode" },
		"agent_commands = 'cx = Codex'":  func(c *Config) { c.AgentCommands["cx"] = "codex" },
		"[Keys]\nApprove = 'Y'":          func(c *Config) { c.Keys["approve"] = []string{"Y"} },
	} {
		want := Default()
		change(&want)
		got, err := parse("c.toml", []byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func TestTheManualsExampleIsTheDefaults(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(page), "```toml\n")[1:]
	for i, block := range blocks {
		example, _, _ := strings.Cut(block, "```")
		got, err := parse("configuration.md", []byte(example))
		if err != nil {
			t.Error(err)
		}
		if i > 0 {
			continue
		}
		if diff := cmp.Diff(Default(), got); diff != "" {
			t.Error(diff)
		}
		for _, name := range settingNames() {
			if !strings.Contains(example, name) {
				t.Errorf("%s is not documented", name)
			}
		}
	}
}

var mistaken = map[string]string{
	"bell = true\norphan_afer = '1s'":        `c.toml:2: orphan_afer: unknown key; did you mean "orphan_after"?`,
	"request-timeout = '1h'":                 `did you mean "request_timeout"?`,
	"remote = ['a']":                         `did you mean "remotes"?`,
	"\n[keybindings]\napprove = 'y'":         `c.toml:2: keybindings: unknown key`,
	"[alerts]\nbell = false":                 `c.toml:1: alerts: unknown key; the top of the file, under no heading, takes orphan_after, `,
	"[keys]\napprove = 'y'\ntheme = 'dark'":  `c.toml:3: keys.theme: this is a setting, not an action`,
	"[keys]\napprove = 'y'\ndeny = 3":        `c.toml:3: keys.deny: want text in quotes`,
	"\nkeys = { deny = 3 }":                  `c.toml:2: keys.deny: want text in quotes`,
	"orphan_after = 30":                      `c.toml:1: orphan_after: want a length of time with its unit`,
	"\n\norphan_after = 30s":                 `c.toml:3: "orphan_after = 30s": strings must be quoted`,
	"theme = dark":                           `a setting reads like theme = "dark"`,
	"theme = “dark”":                         `c.toml:1: "theme = \u201cdark\u201d": has a curly quote`,
	"theme = \"dark”\nbell = true":           `has a curly quote`,
	"theme =\u00a0'dark'":                    `has the invisible character U+00A0`,
	"bell = true\n\ufeffmouse = true":        `c.toml:2: "\ufeffmouse = true": has the invisible character U+FEFF`,
	"theme ＝ 'dark'":                         `has U+FF1D '＝' outside quotes`,
	"b\x00e\x00l\x00l\x00":                   `save it as UTF-8`,
	`{\rtf1\ansi`:                            `save it as plain text`,
	`notify_command = "say a\.b"`:            `write a backslash as \\`,
	"theme: dark":                            `c.toml:1: "theme: dark": expected '='`,
	"bell = False":                           `or bell = false`,
	"bell = 'no'":                            `bell: want true or false`,
	"bell = true\nbell = false":              `c.toml:2: bell: `,
	"# caf\xe9":                              `UTF-8`,
	"orphan_after = '-1s'":                   `want a length of time`,
	"retention = '999999d'":                  `is too long`,
	"request_timeout = '0s'":                 `must be longer than zero`,
	"orphan_action = 'denny'":                `orphan_action: want one of ["quarantine" "deny"], not "denny"`,
	"listen = '0.0.0.0:7437'":                `listen: want a loopback address`,
	"orphan_action = 3":                      `c.toml:1: orphan_action: want text in quotes`,
	"[theme]":                                `c.toml:1: theme: want text in quotes`,
	"[[keys]]":                               `c.toml:1: keys: want a table`,
	"[retention]":                            `c.toml:1: retention: want a length of time`,
	"remind_after = true":                    `c.toml:1: remind_after: want a length of time with its unit`,
	"away_after = 5":                         `c.toml:1: away_after: want a length of time with its unit`,
	"retention = '6M'":                       `c.toml:1: retention: want a length of time`,
	"[keys]\ndeny = 'n'\nDeny = 'd'":         `is set twice`,
	"bel = true\nTHEME = 'blue'\nmous = 1":   "\"bell\"?\nc.toml:2: theme: want one of [\"auto\" \"dark\" \"light\"], not \"blue\"\nc.toml:3: mous: ",
	"listen = ':7437'":                       `listen: want a loopback address`,
	"listen = '127.0.0.1'":                   `listen: want a loopback address`,
	"listen = '127.0.0.1:99999'":             `listen: want a loopback address`,
	"agent_commands = ['cc=']":               `agent_commands: want "name" or "name=agent"`,
	"agent_commands = ['cx=codx']":           `agent_commands: want one of ["claude" "codex"`,
	"remotes = ['-oProxyCommand=true']":      `is not a host name`,
	"notify_command = ['', 'x']":             `must name a program`,
	"theme = 'blue'\n\nascii = 1\nbell=true": "not \"blue\"\nc.toml:3: ascii: ",
}

func TestAMistakeNamesItsFileLineKeyAndCause(t *testing.T) {
	t.Parallel()
	for text, want := range mistaken {
		if _, err := parse("c.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestABadBindingIsTracedToItsLine(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte("\ufeff[keys]\r\ndeny = 'n'\r\naprove = 'y'"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, want := BadBinding(path, "aprove", os.ErrInvalid).Error(), path+":3: keys.aprove: invalid argument"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParseDuration(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]time.Duration{
		"0": 0, "250ms": 250 * time.Millisecond, "90d": 2160 * time.Hour, "0.5d": 12 * time.Hour, "1d 30m": 1470 * time.Minute,
	} {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("%q: %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "d", "30", "1h2d", "1d-1h", "2 days", "1dd"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q read as %v", text, got)
		}
	}
}

func TestAHostNameIsNeverAnOptionOrACommand(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "=x", "-V", " -oProxyCommand=true", "me@-x", "a b", "a;b", "$(id)", "a\nb", "a\x1b"} {
		if got, err := ParseRemote(text); err == nil {
			t.Errorf("%q read as %+v", text, got)
		}
	}
	for _, text := range []string{"dev-box", "me@10.0.0.7", "ssh://me@[::1]:2222"} {
		if got, err := ParseRemote(text); err != nil || got != (Remote{Host: text}) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everySetting)
	f.Add(`"\u001b[2J" = 1`)
	for text := range mistaken {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parse("c.toml", []byte(text))
		if err != nil && !strings.HasPrefix(err.Error(), "c.toml:") {
			t.Errorf("the error does not name the file: %v", err)
		}
		if err != nil && strings.Contains(err.Error(), "\x1b") {
			t.Errorf("the error would steer a terminal: %q", err)
		}
		if err == nil && (got.RequestTimeout <= 0 || got.Retention < 0 || got.OrphanAfter < 0) {
			t.Errorf("accepted %+v", got)
		}
	})
}

func TestALengthIsWrittenAsItIsRead(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"0s", "500ms", "45s", "1m30s", "10m", "1h", "1h20m", "1d12h", "90d"} {
		if length, err := ParseDuration(text); err != nil || FormatDuration(length) != text {
			t.Errorf("%s is written as %s, with error %v", text, FormatDuration(length), err)
		}
	}
}
