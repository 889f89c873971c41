package tty

import (
	"strings"
	"testing"
)

func TestOnlyAShellThatIsTypedToTakesCommands(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"bash --norc -i": true, "zsh-5.9 -l": true, ".fish-wrapped": true, "nu": true, "ksh93": true,
		"bash --init-file /code/rc": true, "zsh -o nocorrect": true, "busybox sh": true, "xonsh /bin/xonsh -i": true,
		"bash -i start.sh": false, "zsh -o monitor start": false, "nu --commands agenttui": false, "busybox sh start.sh": false,
		"bash -ic agenttui": false, "tini -- agenttui": false, "login -pf me": false,
	} {
		if argv := strings.Fields(line); takesCommands(argv[0], argv) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}
