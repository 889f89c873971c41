package codex

import (
	"net/url"
	"testing"
)

func FuzzAFileURLGivesItsPathBack(f *testing.F) {
	for _, path := range []string{"", "srv/my site", "100%", "%41", "a?b#c", "caf\u00e9/\xff"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		for _, host := range []string{"", "localhost"} {
			address := url.URL{Scheme: "file", Host: host, Path: "/" + path}
			if got := pathOfURL(address.String()); got != address.Path {
				t.Errorf("%s gives %q, want %q", &address, got, address.Path)
			}
		}
	})
}

func TestWhatIsNoFileURLStaysAsItIs(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "/srv/my%20site", "http://host/a", "file://", "file:///100%", "file:///%4", "file:///%zz"} {
		if got := pathOfURL(text); got != text {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
