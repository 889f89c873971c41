package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestARefusedLoginIsTriedAgainOnlyOnAKey(t *testing.T) {
	t.Parallel()
	for says, spoil := range map[string]func(*scene.Remote) (file, content string){
		"the login was refused":   func(lab *scene.Remote) (string, string) { return lab.AuthorizedKeys, "" },
		"its host key is unknown": func(lab *scene.Remote) (string, string) { return lab.KnownHosts, "" },
		"its host key has changed": func(lab *scene.Remote) (string, string) {
			return lab.KnownHosts, "lab " + lab.ReadFile(lab.AuthorizedKeys)
		},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			lab, _ := asking(s, "lab", "make build")
			file, content := spoil(lab)
			sound := lab.ReadFile(file)
			lab.WriteFile(file, content)
			// The scene's ssh is a script, which is made to count its runs.
			s.Script("ssh", "echo >>\"$HOME/logins\"\n"+s.ReadFile(filepath.Join(s.Bin, "ssh")))
			logins := func(want int) func() error {
				return func() error {
					have := strings.Count(s.ReadFile(filepath.Join(s.Home, "logins")), "\n")
					return scene.Unless(have == want, "%d logins, want %d", have, want)
				}
			}

			dashboard := s.Dashboard(200, 30)
			s.Configure(`remotes = ["lab"]`)
			dashboard.WantText(says, "Press ctrl+r to try again").Press("j")
			s.Throughout(4*time.Second, logins(1))
			dashboard.Press("C-r")
			s.Eventually(logins(2))
			s.Throughout(3*time.Second, logins(2))

			lab.WriteFile(file, sound)
			dashboard.Press("C-r").WantText("● connected", "make build")
		})
	}
}
