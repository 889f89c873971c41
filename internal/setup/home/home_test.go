package home_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/setup/home"
)

func TestFind(t *testing.T) {
	const state, config = "/u/.local/state/agenttui", "/u/.config/agenttui/config.toml"
	for _, test := range []struct {
		flag, variable string
		want           home.Home
	}{
		{"", "", home.Home{Dir: state, Config: config}},
		{state, "", home.Home{Dir: state, Config: config}},
		{"", "/env", home.At("/env")},
		{"/flag", "/env", home.At("/flag")},
		{"/flag/", "", home.At("/flag")},
	} {
		for name, value := range map[string]string{"HOME": "/u", "XDG_STATE_HOME": "", "XDG_CONFIG_HOME": "", "AGENTTUI_HOME": test.variable} {
			t.Setenv(name, value)
		}
		if got, err := home.Find(test.flag); err != nil || got != test.want {
			t.Errorf("--home %q with AGENTTUI_HOME=%q gives %+v, %v", test.flag, test.variable, got, err)
		}
	}
}
