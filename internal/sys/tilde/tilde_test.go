package tilde_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/sys/tilde"
)

func TestAShortPathReadsBackAsItWas(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	for path, short := range map[string]string{"/home/ann": "~", "/home/ann/src": "~/src", "/home/anna": "/home/anna", "/srv/~": "/srv/~"} {
		if got := tilde.Short(path); got != short || tilde.Absolute(got) != path {
			t.Errorf("%s is written %s, and read as %s", path, got, tilde.Absolute(got))
		}
	}
}

func TestOtherPathsAreRelativeToOurFolder(t *testing.T) {
	t.Chdir("/")
	for path, want := range map[string]string{"": "/", "a/../b/": "/b", "~ann": "/~ann"} {
		if got := tilde.Absolute(path); got != want {
			t.Errorf("%q is read as %s, want %s", path, got, want)
		}
	}
}

func TestWithNoHomeATildeIsAnErrorAndNeverAFolderHere(t *testing.T) {
	t.Setenv("HOME", "")
	if path, err := tilde.Expand("~/src"); err == nil {
		t.Errorf("it is read as %s", path)
	}
	if absolute, short := tilde.Absolute("~/src"), tilde.Short("/src"); absolute != "~/src" || short != "/src" {
		t.Errorf("got %s and %s", absolute, short)
	}
}
