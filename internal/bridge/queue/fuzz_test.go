package queue

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func FuzzAFileIsSetAsideOrEachMessageGoesOnce(f *testing.F) {
	taken := queued("three", user)
	taken.Delivery = "d0"
	seed, err := json.Marshal(file{billing, List{queued("one", user), queued("/two", script), taken}})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(bytes.ReplaceAll(seed, []byte("/two"), []byte("one")))
	f.Add(bytes.Replace(seed, []byte("00:00Z"), []byte("00:00+24:00"), 1))
	f.Add(seed[:len(seed)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		dir := t.TempDir()
		must(t, os.WriteFile(folder(dir).path(billing.Key), data, 0o600))
		q, problem := Open(dir)
		if problem != nil {
			aside, _ := filepath.Glob(filepath.Join(dir, "*"+damagedSuffix))
			if len(aside) != 1 || len(q.Sessions()) > 0 {
				t.Fatalf("%q were set aside, and %v kept", aside, q.Sessions())
			}
			if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, data) {
				t.Fatalf("%q was kept", kept)
			}
			return
		}
		gone := map[model.MessageID]bool{}
		for range len(q.Of(billing.Key)) + 1 {
			next, err := q.Take(billing.Key, "d1", all)
			must(t, err)
			for _, message := range next {
				if gone[message.ID] || message.Text == "" {
					t.Fatalf("%+v went again, or is empty", message)
				}
				gone[message.ID] = true
			}
			q.Confirm(billing.Key, "d1")
		}
	})
}
