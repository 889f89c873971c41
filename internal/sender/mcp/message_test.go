package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"
)

func FuzzEachCallGetsOneReplyWithItsID(f *testing.F) {
	f.Add(toolCall)
	f.Add(`[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","id":1.5,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		var raw json.RawMessage
		if json.NewDecoder(strings.NewReader(text)).Decode(&raw) != nil {
			return
		}
		var out bytes.Buffer
		c := newConn(&out)
		c.end = func(error) {}
		var want []string
		c.receive(t.Context(), raw, func(call message) task {
			want = append(want, string(call.ID))
			return func(context.Context) reply { return reply{Result: struct{}{}} }
		})
		c.tasks.Wait()
		var got []string
		if out.Len() > 0 {
			replies, _, err := decodeMessages(out.Bytes())
			if err != nil {
				t.Fatalf("%s: %v", &out, err)
			}
			for _, each := range replies {
				got = append(got, string(each.ID))
			}
		}
		if strings.Join(got, "\n") != strings.Join(want, "\n") || len(c.open) > 0 {
			t.Fatalf("calls %q got replies %q, and %d stay open", want, got, len(c.open))
		}
	})
}
