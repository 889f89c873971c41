package acp

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

const seeds = 4

// Each request is raced by some of the editor, the bridge, an interrupt and the agent's own
// cancel. Those that none of them answers are failed when the editor goes.
func TestTheAgentGetsExactlyOneResponseToEachRequest(t *testing.T) {
	t.Parallel()
	const requests = 60
	endings := []model.Ending{
		approved, {Outcome: model.Denied, Actor: model.ActorRule}, {Outcome: model.Expired}, {Outcome: model.Quarantined}, {Outcome: model.HandedBack},
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := start(t), rand.New(rand.NewPCG(seed, 0))
			for id := range requests {
				line := askLine(id)
				for p.agent.Send(line); p.editor.Next() != line; {
					continue // it cancels an earlier request
				}
				held, ending := p.bridge.NextRequest().Resumes, endings[random.IntN(len(endings))]
				var racing sync.WaitGroup
				for _, racer := range []func(){
					func() { p.editor.Send(answerLine(id, "yes")) },
					func() { p.bridge.End(held, ending) },
					func() { p.agent.Send(fmt.Sprintf(`{"method":"$/cancel_request","params":{"requestId":%d}}`, id)) },
					func() { p.agent.Send(fmt.Sprintf(`{"id":"%d","method":"fs/read_text_file"}`, id)) },
				} {
					if random.IntN(2) == 0 {
						racing.Go(racer)
					}
				}
				racing.Wait()
			}
			if seed%2 == 0 {
				p.bridge.Interrupts <- bridgeclient.InterruptOrder{Session: "s", Actor: model.ActorScript}
			}
			p.editor.HangUp()

			responses := map[string]int{}
			for line := p.agent.Next(); line != ""; line = p.agent.Next() {
				var message struct{ ID json.RawMessage }
				if json.Unmarshal([]byte(line), &message) != nil || strings.Contains(line, `"cancelled"`) || strings.Contains(line, `"no"`) {
					t.Errorf("the agent got %s", line)
				}
				responses[string(message.ID)]++
			}
			for id := range requests {
				if permission, read := responses[fmt.Sprint(id)], responses[fmt.Sprintf(`"%d"`, id)]; permission != 1 || read > 1 {
					t.Errorf("request %d got %d responses, and the read beside it %d", id, permission, read)
				}
			}
		})
	}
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
