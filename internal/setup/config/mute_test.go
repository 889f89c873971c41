package config

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestAMuteIsReadAsPeopleTypeIt(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for text, want := range map[string][]model.Mute{
		"[[mute]]\nfolder = '~/src/shop//'":                                   {{Folder: "/home/me/src/shop"}},
		"[[MUTE]]\nFolder = ' ~ '\nAgent = 'Claude'":                          {{Folder: "/home/me", Agent: "claude"}},
		"[[mute]]\nentrypoint = 'SDK-TS'\n[[mute]]\nagent = 'bot'":            {{Entrypoint: "sdk-ts"}, {Agent: "bot"}},
		"[[mute]]\nagent = 'a'\n[[Mute]]\nagent = 'b'\n[[mute]]\nagent = 'c'": {{Agent: "a"}, {Agent: "c"}, {Agent: "b"}},
		"[mute]\nagent = 'codex'":                                             {{Agent: "codex"}},
		"mute = [{ agent = 'codex' }]":                                        {{Agent: "codex"}},
		"[[mute]]\nfolder = ['/a', '/b']\nagent = 'codex'":                    {{Folder: "/a", Agent: "codex"}, {Folder: "/b", Agent: "codex"}},
		"mute = []":          nil,
		"[keys]\nmute = 'y'": nil,
	} {
		for i := range want {
			want[i].InConfig = true
		}
		got, err := parse("c.toml", []byte(text))
		if diff := cmp.Diff(want, got.Mutes); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func TestAMistakeInAMuteNamesItsOwnLine(t *testing.T) {
	t.Parallel()
	const good = "[[mute]]\nfolder = '/a'\nagent = 'codex'\n"
	for text, want := range map[string]string{
		"[[mute]]":                               `c.toml:1: mute: this table is empty; give it folder, agent or entrypoint`,
		good + "[[mute]]\n" + good:               `c.toml:4: mute: this table is empty`,
		good + "[[mute]]\nfolder = 'src'":        `c.toml:5: mute.folder: want a path that starts with / or ~/, not "src"`,
		good + "[[mute]]\nfolder = '~/src/*'":    `c.toml:5: mute.folder: takes no *`,
		good + "[[mute]]\nagent = 'claude-code'": `c.toml:5: mute.agent: no agent is called "claude-code"; did you mean "claude"?`,
		"[[mute]]\nagent = 'cluade'\n" + good:    `c.toml:2: mute.agent: no agent is called "cluade"`,
		good + "entrypoint = ''":                 `c.toml:4: mute.entrypoint: is empty`,
		good + "entrypoint = []":                 `c.toml:4: mute.entrypoint: is empty`,
		good + "entrypoint = 3":                  `c.toml:4: mute.entrypoint: want text in quotes`,
		good + "entry_point = 'cli'":             `c.toml:4: mute.entry_point: unknown key; did you mean "entrypoint"?`,
		good + "bell = false":                    `c.toml:4: mute.bell: this is a setting`,
		good + "Agent = 'gemini'":                `is set twice`,
		"\nmute = true":                          `c.toml:2: mute: want a [[mute]] table`,
		"[[mutes]]\nagent = 'codex'":             `c.toml:1: mutes: unknown key; did you mean "mute"?`,
	} {
		if _, err := parse("c.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got: %v\nwant: %s", text, err, want)
		}
	}
}
