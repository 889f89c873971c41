package acp

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

func mustDecode(t *testing.T, line string) *Message {
	t.Helper()
	m := new(Decoder).Decode([]byte(line))
	if m == nil {
		t.Fatalf("no message in %s", line)
	}
	return m
}

func chunk(session, text string) string {
	return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"` + session + `","update":{"content":{"text":"` + text + `","type":"text"},"sessionUpdate":"agent_message_chunk"}}}` + "\n"
}

func TestWhatIsNoMessageIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"", "\n", "Loaded cached credentials.", `[{"id":1,"result":{}}]`, `{}`, `{"id":null,"error":{}}`,
		`{"id":1,"method":"m"`, `{"id":1,"method":"m"} {}`, `{"id":1,"result":{"a":tru}}`, `{"id":1,"method":"m",}`, `{"method":"m","params":"`,
	} {
		if m := new(Decoder).Decode([]byte(line)); m != nil {
			t.Errorf("%q was read as %+v", line, m)
		}
	}
}

func TestAnIDIsTheSameHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		a, b ID
		same bool
	}{
		{`7`, `7.0`, true}, {`1000`, `1e3`, true}, {`"a/b"`, `"a\/\u0062"`, true},
		{`7`, `"7"`, false}, {`9007199254740993`, `9007199254740992`, false},
	} {
		if same := tc.a.Key() == tc.b.Key(); same != tc.same {
			t.Errorf("%s and %s: the same is %v", tc.a, tc.b, same)
		}
	}
}

func TestAReplyIsItsChunks(t *testing.T) {
	t.Parallel()
	var decoder Decoder
	var reply Reply
	for _, text := range []string{`Say \"hi\\`, `\ud83d`, `\ude00`, ``, `\n\nDone.`} {
		reply.Add(decoder.Decode([]byte(chunk("s", text))).Chunk)
	}
	if got := reply.String(); got != "Say \"hi\\😀\n\nDone." {
		t.Errorf("got %q", got)
	}
	for range 10 {
		reply.Add(bytes.Repeat([]byte("x"), maxReplyBytes/2))
	}
	if got := reply.String(); len(got) > 2*maxReplyBytes || !strings.HasSuffix(got, "left out]") {
		t.Errorf("a long reply has %d bytes, and ends in %q", len(got), got[len(got)-20:])
	}
}

func TestTheEndsOfATurn(t *testing.T) {
	t.Parallel()
	for response, want := range map[string]model.Event{
		`"result":{"stopReason":"end_turn"}`:                                               {Kind: model.EventDone, Text: "Built."},
		`"result":{"stopReason":"cancelled"}`:                                              {Kind: model.EventInterrupted},
		`"result":{"stopReason":"max_tokens"}`:                                             {Kind: model.EventFailed, Text: "the turn reached its limit of tokens"},
		`"error":{"code":-32800}`:                                                          {Kind: model.EventInterrupted},
		`"error":{"code":-32603,"message":"Internal error","data":{"details":"no quota"}}`: {Kind: model.EventFailed, Text: "Internal error: no quota"},
	} {
		if got := mustDecode(t, `{"id":1,`+response+`}`).TurnEnd("Built."); got != want {
			t.Errorf("%s: got %+v", response, got)
		}
	}
}

// FuzzDecode checks the skimmer against encoding/json, and a decoder that has learnt
// from one line against a new one. All that is then read of the message must not panic.
func FuzzDecode(f *testing.F) {
	f.Add(chunk("s", "one"), chunk("t", "one"))
	f.Add(chunk("s", "one"), chunk("s", `two \" \\`))
	f.Add(chunk("s", "one"), chunk("s", `","text":"two`))
	f.Add(chunk("s", "one"), chunk("s", `x"}}},"id":1,"params":{"update":{"content":{"text":"`))
	f.Add("", `{ "\u0069d" : "a", "method":"session\/prompt", "params":{"sessionId":"s","prompt":[{"text":"}"}]} }`)
	f.Add("", `{"x":"`+strings.Repeat(`\"a \"b\\\" é`, 9)+`\\","method":"after many escapes"}`)
	f.Add("", `{"id":1.5,"result":null}`)
	f.Add("", permissionLine(`{"kind":"edit","rawInput":{"path":"a"},"content":[{"type":"diff","path":"a","newText":"b"},{"type":"diff","path":"c","oldText":"d"}]}`, usualOptions))
	f.Fuzz(func(t *testing.T, earlier, line string) {
		var used Decoder
		used.Decode([]byte(earlier))
		m, again := new(Decoder).Decode([]byte(line)), used.Decode([]byte(line))
		if (m == nil) != (again == nil) || m != nil && (m.ID != again.ID || m.Method != again.Method || m.Session != again.Session || m.Update != again.Update || !bytes.Equal(m.Chunk, again.Chunk)) {
			t.Fatalf("after %q, %q is %+v and not %+v", earlier, line, again, m)
		}
		if m != nil {
			permission := m.Permission(ToolCall{}.With(m.Call))
			_, _, _, _ = permission.Ask("/code"), permission.Act(m), m.Prompted(), m.TurnEnd("")
			if m.ID != "" && !json.Valid(permission.Answer(model.Ending{Outcome: model.Approved})) {
				t.Fatalf("the answer to %q is not JSON", line)
			}
		}

		var members map[string]json.RawMessage
		var method Method
		if !utf8.ValidString(line) || json.Unmarshal([]byte(line), &members) != nil || json.Unmarshal(members["method"], &method) != nil || method == "" {
			return
		}
		if id := strings.TrimSuffix(string(members["id"]), "null"); m == nil || m.Method != method || string(m.ID) != id {
			t.Fatalf("%q is %+v, want %s with id %s", line, m, method, id)
		}
	})
}
