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

// A URL that was taken for a relative path would seem to be inside the project.
func TestAnySpellingOfAFileURLGivesAnAbsolutePath(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"file:/etc": "/etc", "FILE:///etc": "/etc", "file://": "/", "file:///100%": "/100%", "file:///%4": "/%4", "file:///%zz%20": "/%zz ",
		"": "", "/srv/my%20site": "/srv/my%20site", "file:notes": "file:notes", "http://host/a": "http://host/a",
	} {
		if got := pathOfURL(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
