package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/setup/placeholder"
)

const goodCommand = "[[command]]\nname = 'git log'\nrun = ['tig']\n"

func TestACommandIsReadAsPeopleTypeIt(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	tig := placeholder.Template{{{Text: "tig"}}}
	for text, want := range map[string]Command{
		goodCommand:                                  {Name: "git log", Run: tig, Where: Foreground},
		"[command]\nname = ' a '\nrun = 'tig'":       {Name: "a", Run: tig, Where: Foreground},
		"[command]\nname = 'a\u00a0 b'\nrun = 'tig'": {Name: "a b", Run: tig, Where: Foreground},
		"command = [{ name = 'a', run = 'tig' }]":    {Name: "a", Run: tig, Where: Foreground},
		goodCommand + "key = ['T', 'f5']":            {Name: "git log", Run: tig, Where: Foreground, Keys: []string{"T", "f5"}},
		"[[Command]]\nName = 'A'\nDescription = 'B'\nKEY = 'T'\nRun = ['~/bin/x', '{cwd}']\nWhere = 'Popup'\nconfirm = true\npause = true": {
			Name: "A", Description: "B", Keys: []string{"T"}, Where: Popup, Confirm: true, Pause: true,
			Run: placeholder.Template{{{Text: "/home/me/bin/x"}}, {{Name: "cwd"}}},
		},
	} {
		got, err := parse("c.toml", []byte(text))
		if diff := cmp.Diff([]Command{want}, got.Commands); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func TestAMistakeInACommandNamesItsOwnLine(t *testing.T) {
	t.Parallel()
	const second = goodCommand + "[[command]]\nname = 'b'\n"
	for text, want := range map[string]string{
		second:                                                   `c.toml:4: command: this command has no run`,
		goodCommand + "[[command]]\nrun = 'x'":                   `c.toml:4: command: this command has no name`,
		second + "run = []":                                      `c.toml:6: command.run: want a program and its arguments`,
		second + "run = 'lazygit -p {cwd}'":                      `c.toml:6: command.run: no shell splits this line; write a list`,
		second + "run = ['x', 3]":                                `c.toml:6: command.run: want text in quotes`,
		second + "run = ['x', '{dir}']":                          `c.toml:6: command.run: {dir} is no placeholder`,
		second + "run = ['{agent}']":                             `c.toml:6: command.run: the program cannot come from {agent}`,
		second + "cmd = ['x']":                                   `c.toml:6: command.cmd: unknown key`,
		goodCommand + "keys = 'T'":                               `c.toml:4: command.keys: unknown key; did you mean "key"?`,
		goodCommand + "where = 'window'":                         `c.toml:4: command.where: want one of ["foreground" "popup" "background"], not "window"`,
		goodCommand + "confirm = 'yes'":                          `c.toml:4: command.confirm: want true or false`,
		goodCommand + "theme = 'dark'":                           `c.toml:4: command.theme: this is a setting of its own; move it above [[command]]`,
		goodCommand + "Name = 'b'":                               `is set twice`,
		"[[command]]\nname = ' '\nrun = 'x'":                     `c.toml:2: command.name: is empty`,
		"\ncommand = 'lazygit'":                                  `c.toml:2: command: want a [[command]] table`,
		"[[commands]]\nname = 'a'":                               `c.toml:1: commands: unknown key; did you mean "command"?`,
		goodCommand + "where = 'background'\npause = true":       `c.toml:5: command.pause: a command in the background has no screen`,
		goodCommand + "[[command]]\nrun = 'x'\nname = 'Git_Log'": `c.toml:6: command.name: another command is called "Git_Log"`,
	} {
		if _, err := parse("c.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestACommandsBadKeyIsTracedToItsLine(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(goodCommand+"key = 'T'\n[keys]\n"+goodCommand+"key = 'a'"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, want := BadCommandKey(path, 1, os.ErrInvalid).Error(), path+":9: command.key: invalid argument"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
