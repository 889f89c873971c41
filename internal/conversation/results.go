package conversation

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// A call's item lies where the call was written, and its result can be in another page.
// These say how much of the file may lie between the two.
const (
	resultAfterCall = 16 << 20
	// resultBeforeCall is short, since it is searched for every call that is still running.
	resultBeforeCall = 128 << 10
)

// results has the results that have been read, by call, in the order of the file.
type results map[model.ToolUseID][]placedResult

type placedResult struct {
	agent.CallResult
	offset int64
}

func (r results) add(l line) {
	for _, result := range l.Results {
		if result.ID != "" {
			r[result.ID] = append(r[result.ID], placedResult{result, l.start})
			slices.SortStableFunc(r[result.ID], func(a, b placedResult) int { return cmp.Compare(a.offset, b.offset) })
		}
	}
}

// find returns the first result after the call at this offset, or else the last before it.
func (r results) find(id model.ToolUseID, call int64) (found agent.CallResult, ended bool) {
	var changed agent.Patch
	for _, result := range r[id] {
		if result.Early {
			changed = result.Changed
			continue
		}
		found, ended = result.CallResult, true
		if found.Changed = cmp.Or(found.Changed, changed); result.offset >= call {
			break
		}
	}
	return found, ended
}

// withResult returns a step's call with what has come of it. Until a change has been made, it is only the call's input.
func withResult(step agent.Step, result agent.CallResult, ended bool) model.ToolCall {
	call := step.Call
	if ended {
		call.Result, call.Output = cmp.Or(result.Result, model.ResultRan), result.Output
		if step.Delegates {
			call.Subagent = result.Subagent
		}
		if step.StatesExit && result.Result == "" {
			call.Result = model.ResultError
		}
	}
	if call.Result == model.ResultRan {
		patch := cmp.Or(result.Changed, step.Proposed)
		call.Patch, call.Added, call.Removed = patch.Text, patch.Added, patch.Removed
	} else {
		call.Input = strings.Trim(call.Input+"\n"+step.Proposed.Text, "\n")
	}
	return call
}

// resultsOf returns the results of a stretch's calls, wherever they lie.
func (r reader) resultsOf(s stretch) results {
	found, open := results{}, ids{}
	for _, l := range s.lines {
		found.add(l)
	}
	for _, l := range s.lines {
		for _, step := range l.Steps {
			if _, ended := found.find(step.Call.ID, l.start); !ended && step.Call.ID != "" {
				open[step.Call.ID] = true
			}
		}
	}
	take := func(l line) {
		found.add(l)
		for _, result := range l.Results {
			if !result.Early {
				delete(open, result.ID)
			}
		}
	}
	search(r, r.after(s.end), resultAfterCall, open, take)
	search(r, r.before(s.start), resultBeforeCall, open, take)
	return found
}

// finishedCalls returns the calls from before a stretch that get their results in it.
func (r reader) finishedCalls(s stretch) (items []model.Item) {
	found, wanted := results{}, ids{}
	for _, l := range s.lines {
		found.add(l)
	}
	for id := range found {
		if _, ended := found.find(id, s.start); ended {
			wanted[id] = true
		}
	}
	for _, l := range s.lines {
		for _, step := range l.Steps {
			delete(wanted, step.Call.ID)
		}
	}
	search(r, r.before(s.start), resultAfterCall, wanted, func(l line) {
		found.add(l)
		for n, step := range slices.Backward(l.Steps) {
			if wanted[step.Call.ID] {
				items = append(items, l.item(n, found))
				delete(wanted, step.Call.ID)
			}
		}
	})
	slices.Reverse(items)
	return items
}

type ids map[model.ToolUseID]bool

// search decodes only the lines that mention a wanted id. It ends when take has left none, or at its limit in bytes.
func search[ID ~string](r reader, lines iter.Seq[span], limit int, wanted map[ID]bool, take func(line)) {
	if len(wanted) == 0 {
		return
	}
	for s := range lines {
		text, isCut := r.text(s)
		for id := range wanted {
			if bytes.Contains(text, []byte(id)) {
				take(r.decode(s, text, isCut))
				break
			}
		}
		if limit -= s.weight(); limit <= 0 || len(wanted) == 0 {
			return
		}
	}
}
