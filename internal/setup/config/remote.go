package config

import (
	"fmt"
	"strings"
	"unicode"
)

// Remote is another machine.
type Remote struct {
	// Host is a destination for ssh: an alias, user@host or an ssh:// address.
	Host string
	// Command starts agenttui there, in the words of that machine's shell. If
	// empty, the usual places are searched.
	Command string
}

// ParseRemote reads "HOST" or "HOST=COMMAND".
func ParseRemote(text string) (Remote, error) {
	host, command, _ := strings.Cut(text, "=")
	remote := Remote{Host: strings.TrimSpace(host), Command: strings.TrimSpace(command)}
	// Older versions of ssh put the name unquoted into a ProxyCommand.
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@:/[]%+", r)
	}
	if remote.Host == "" || remote.Host[0] == '-' || strings.Contains(remote.Host, "@-") || strings.ContainsFunc(remote.Host, foreign) {
		return Remote{}, fmt.Errorf("%q is not a host name; options for ssh belong in ~/.ssh/config", remote.Host)
	}
	return remote, nil
}
