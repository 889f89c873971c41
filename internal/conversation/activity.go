package conversation

import (
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const (
	latestCalls = 10
	// minRepeats is the first count worth showing: a test is often run before a fix and after it.
	minRepeats = 3
	// maxCounted bounds how many different calls of one turn are counted.
	maxCounted = 4096

	maxPromptBytes = 2 << 10
	maxReplyBytes  = 8 << 10
)

// activity is the latest that a session's main thread has said and done.
type activity struct {
	prompt, reply string
	calls         []countedCall
	// counts says how often this turn has made each call.
	counts map[uint64]int
}

type countedCall struct {
	model.ToolCall
	// key is the call's in counts. It is zero for a call that is not counted, or of an earlier turn.
	key uint64
}

func (a *activity) startTurn() {
	a.counts = nil
	for i := range a.calls {
		a.calls[i].key = 0
	}
}

func (a *activity) add(step agent.Step) {
	switch step.Kind {
	case model.ItemPrompt:
		a.prompt = cut(step.Text, maxPromptBytes)
	case model.ItemReply, model.ItemPlan:
		a.reply = cut(step.Text, maxReplyBytes)
	case model.ItemTool:
		if step.Tasks == nil { // the task list tells of such a call
			a.calls = keepLast(append(a.calls, countedCall{brief(step.Call), a.count(step.Fingerprint)}), latestCalls)
		}
	}
}

func (a *activity) count(fingerprint string) (key uint64) {
	if fingerprint == "" {
		return 0
	}
	if len(a.counts) >= maxCounted {
		maps.DeleteFunc(a.counts, func(_ uint64, count int) bool { return count < minRepeats })
	}
	if a.counts == nil || len(a.counts) >= maxCounted {
		a.counts = map[uint64]int{}
	}
	key = hash(fingerprint)
	a.counts[key]++
	return key
}

// finish gives a call its result, if it is still among the latest.
func (a *activity) finish(call model.ToolCall) {
	for i, latest := range slices.Backward(a.calls) {
		if latest.ID == call.ID {
			a.calls[i].ToolCall = brief(call)
			return
		}
	}
}

func (a *activity) summary() Summary {
	summary := Summary{Prompt: a.prompt, Reply: a.reply}
	for _, call := range a.calls {
		summary.Calls = append(summary.Calls, call.ToolCall)
		if count := a.counts[call.key]; count >= max(minRepeats, summary.Repeats) {
			summary.Repeats, summary.Repeated = count, strings.TrimSuffix(call.Name+": "+call.Subject, ": ")
		}
	}
	return summary
}

func brief(call model.ToolCall) model.ToolCall {
	call.Input, call.Output, call.Patch = "", "", ""
	return call
}

// hash stands for a text that is only ever compared.
func hash(text string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return sum.Sum64()
}
