package timeline_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func FuzzDamageCostsOnlyItsOwnLines(f *testing.F) {
	const whole = `{"turn":{"id":"whole","kind":"done","agent":"claude","session":"s","time":"2026-01-02T13:00:00Z","message":"Kept.","cursor":5}}` + "\n"
	f.Add(`{"look":{"at":"2026-01-02T13:00:00+01:00","through":4}}` + "\n" + strings.ReplaceAll(whole, "whole", "other"))
	f.Add(whole[:40])
	f.Add(strings.NewReplacer("whole", "other", "00Z", "00+24:00").Replace(whole))
	f.Add(`{"look":{"at":"2026-01-02T13:00:00+24:00"}}`)
	f.Add(`{"look":{"through":9223372036854775807}}`)
	f.Fuzz(func(t *testing.T, damage string) {
		r := newRig(t)
		must(t, r.Close())
		must(t, os.WriteFile(r.path, []byte(damage+"\n"+whole), 0o600))
		listing, err := json.Marshal(r.open().list())
		if err != nil || !strings.Contains(string(listing), `"Kept."`) {
			t.Fatalf("got %s and %v", listing, err)
		}
		// What was read can be written again, and what happens next is news.
		entries := r.finishes("next", "New.").restart().list().Entries
		for _, entry := range entries {
			if entry.Message == "New." && entry.New {
				return
			}
		}
		t.Fatalf("got %+v", entries)
	})
}
