package bigjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func FuzzADetailDecodesAsIfEncodedWhole(f *testing.F) {
	for _, seed := range []string{"", "plain", "<\"é\\\n", "€𝄞", "\xff\x80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, unit string) {
		// Each text has its own start, so that two cannot swap unnoticed, and pieces end at different bytes of a character.
		long := func(start string) string { return start + strings.Repeat(unit, 2*pieceSize/max(len(unit), 1)) }
		detail := model.Detail{ID: "r1", Diff: unit, Payload: []byte(long("payload")), Content: model.Content{
			Command: long("c"), Text: long("te"), Patch: long("pat"), Fields: []model.Field{{Label: unit, Value: long("value")}},
			File: &model.FileChange{Body: new(long("body")), Edits: []model.Edit{{Old: long("old"), New: long("new!")}}},
		}}
		whole, err := json.Marshal(detail)
		var streamed bytes.Buffer
		var want, got model.Detail
		if err := errors.Join(err, WriteDetail(&streamed, detail), json.Unmarshal(whole, &want), json.Unmarshal(streamed.Bytes(), &got)); err != nil {
			t.Fatal(err)
		}
		if !cmp.Equal(want, got, cmp.Comparer(bytes.Equal)) {
			t.Error("the streamed detail differs")
		}
	})
}
