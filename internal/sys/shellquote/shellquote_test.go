package shellquote_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

func TestAShellGetsBackTheArguments(t *testing.T) {
	t.Parallel()
	args := []string{"", "plain", "a b", "it's", `back\slash\`, "$HOME", "`id`", "a;b", "*", "~", "#", "tab\tline\n", "é\xff", "%3", "{a,b}"}
	shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", shellquote.Line(append([]string{"printf", `%s\0`}, args...)...))
	shell.Env = []string{"HOME=" + t.TempDir()}
	got, err := shell.Output()
	if want := strings.Join(args, "\x00") + "\x00"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyWhatNeedsQuotesGetsThem(t *testing.T) {
	t.Parallel()
	if got, want := shellquote.Line("cd", "/src/my app", "--home", "/a/b.c"), "cd '/src/my app' --home /a/b.c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
