package acp

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

const seeds = 4

// Each request is raced by some of the editor, the bridge and the agent's own cancel.
// Those that none of them answers are raced by the loss of the editor and an interrupt.
func TestTheAgentGetsExactlyOneResponseToEachRequest(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := start(t), rand.New(rand.NewPCG(seed, 0))
			want, got := map[string]int{}, map[string]int{}
			for id := range 60 {
				// Only the editor could answer this one, whose id is a string.
				p.agent.Send(fmt.Sprintf(`{"id":"%d","method":"fs/read_text_file"}`, id))
				p.race(id, random)
				want[fmt.Sprint(id)], want[fmt.Sprintf(`"%d"`, id)] = 1, 1
			}
			if seed%2 == 0 {
				p.bridge.Interrupts <- bridgeclient.InterruptOrder{Session: "s", Actor: model.ActorScript}
			}
			p.editor.HangUp()

			for line := p.agent.Next(); line != ""; line = p.agent.Next() {
				var message struct{ ID json.RawMessage }
				if json.Unmarshal([]byte(line), &message) != nil || strings.Contains(line, `"cancelled"`) || strings.Contains(line, `"no"`) {
					t.Errorf("the agent got %s, which the user never said", line)
				}
				if message.ID != nil {
					got[string(message.ID)]++
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("responses by id (-want +got):\n%s", diff)
			}
		})
	}
}

// race has the agent ask, and then does some of the things that can end its request, all at once.
func (p proxied) race(id int, random *rand.Rand) {
	endings := []model.Ending{
		approved, {Outcome: model.Denied, Actor: model.ActorRule}, {Outcome: model.Expired}, {Outcome: model.Quarantined}, {Outcome: model.HandedBack},
	}
	for p.agent.Send(askLine(id)); p.editor.Next() != askLine(id); {
		continue // it is about an earlier request
	}
	held, ending := p.bridge.NextRequest().Resumes, endings[random.IntN(len(endings))]
	var racing sync.WaitGroup
	oneIn := func(odds int, racer func()) {
		if random.IntN(odds) == 0 {
			racing.Go(racer)
		}
	}
	oneIn(2, func() { p.editor.Send(answerLine(id, "yes")) })
	oneIn(2, func() { p.bridge.End(held, ending) })
	oneIn(3, func() { p.agent.Send(fmt.Sprintf(`{"method":"$/cancel_request","params":{"requestId":%d}}`, id)) })
	racing.Wait()
}

// The lines are real ones, cut and spliced at random. With nothing decided here, each must arrive as it was sent.
func TestEveryBytePasses(t *testing.T) {
	t.Parallel()
	update := func(members string) string {
		return `{"method":"session/update","params":{"sessionId":"s","update":{` + members + `}}}`
	}
	samples := []string{
		askLine(7), answerLine(7, "yes"), `{"id":2,"result":{"stopReason":"end_turn"}}`, "\x00\xff\xfe not JSON \"\\", `[{"id":7,"result":{}}]`, " ",
		`{"id":2,"method":"session/prompt","params":{"sessionId":"s","prompt":[{"text":"é"}]}}`, `{"method":"session/cancel","params":{"sessionId":"s"}}`,
		`{"id":8,"method":"elicitation/create","params":{"sessionId":"s"}}`, `{"method":"$/cancel_request","params":{"requestId":7}}`,
		update(`"sessionUpdate":"agent_message_chunk","content":{"text":"` + strings.Repeat(`\"\\`, 5000) + `"}`),
		update(`"sessionUpdate":"tool_call","toolCallId":"t","kind":"edit","content":[{"type":"diff","path":"/a"}]`),
		update(`"sessionUpdate":"plan","entries":[{"content":7}]`),
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := start(t), rand.New(rand.NewPCG(seed, 0))
			for range 500 {
				line, other := samples[random.IntN(len(samples))], samples[random.IntN(len(samples))]
				if random.IntN(2) == 0 {
					line = line[:random.IntN(len(line))] + other[random.IntN(len(other)):]
				}
				from, to := p.editor, p.agent
				if random.IntN(2) == 0 {
					from, to = to, from
				}
				if from.Send(line); to.Next() != line {
					t.Fatalf("%.300q did not arrive as it was", line)
				}
			}
		})
	}
}
