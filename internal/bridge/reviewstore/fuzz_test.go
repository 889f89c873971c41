package reviewstore

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func FuzzAFileIsSetAsideOrKeepsItsComments(f *testing.F) {
	f.Add([]byte(`{"session":"claude:a","comments":[{"id":"c1","path":"a.go","line":3,"text":"Why?"}],"viewed":{"a.go":"d"},"looked":"2026-01-02T03:04:05+01:00"}`))
	f.Add([]byte(`{"comments":[{"id":`))
	f.Add([]byte(`{"looked":"2026-01-02T03:04:05+24:00"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := newRig(t)
		r.must(os.Mkdir(r.dir, 0o700))
		path := r.folder.path(session("a"), reviewSuffix)
		r.must(os.WriteFile(path, data, 0o600))
		before := r.saved("a")
		if aside, _ := filepath.Glob(path + ".damaged-*"); len(aside) > 0 {
			if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, data) || before.Damage == "" || len(before.Comments) > 0 {
				t.Fatalf("%q was kept, and the review is %+v", kept, before)
			}
		}
		r.change("a", model.ReviewChange{Viewed: map[string]string{"b.go": "d"}}, nil)
		if after := r.reopen().saved("a"); !slices.Equal(after.Comments, before.Comments) || after.Viewed["b.go"] != "d" {
			t.Fatalf("%+v became %+v", before, after)
		}
	})
}
