package codex

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// refusals are the results in which Codex tells the model that the user refused.
var refusals = []string{"exec command rejected by user", "patch rejected by user"}

func (r *responseItem) result(detail agent.Detail) agent.CallResult {
	var pieces parts
	texts := make([]string, 1)
	if json.Unmarshal(r.Output, &texts[0]) != nil {
		_ = json.Unmarshal(r.Output, &pieces) // a result of another shape has no words
		texts = append(pieces.texts(), "")
	}
	result := agent.CallResult{ID: r.CallID}
	if model.IsEnvelope(texts[0]) {
		texts[0] = readWrapped(texts[0], &result)
	} else {
		texts[0], result.Result = cutHeader(texts[0])
	}
	if detail == agent.Full {
		texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
		for i, text := range texts {
			texts[i] = agent.Words(text)
		}
		result.Output = strings.Join(texts, "\n")
	}
	return result
}

// readWrapped reads a result that is JSON: a new subagent's id, or an older version's output with its exit status.
func readWrapped(text string, result *agent.CallResult) (output string) {
	var wrapped struct {
		Subagent string `json:"agent_id"`
		Output   string `json:"output"`
		Metadata struct {
			Exit *int `json:"exit_code"`
		} `json:"metadata"`
	}
	_ = agent.DecodeObject([]byte(text), &wrapped) // any other JSON is shown as fields
	switch result.Subagent = wrapped.Subagent; {
	case wrapped.Metadata.Exit == nil:
		return text
	case *wrapped.Metadata.Exit == 0:
		result.Result = model.ResultRan
	default:
		result.Result = model.ResultError
	}
	return wrapped.Output
}

// cutHeader takes off the lines that Codex puts before an output, and returns how they say that the call ended.
func cutHeader(text string) (output string, result model.Result) {
	header, output, found := strings.Cut(text, "\nOutput:")
	if !found || !hasAnyPrefix(header, "Chunk ID:", "Wall time", "Exit code:", "Process ", "Script ") {
		return text, resultWithoutHeader(text)
	}
	output = strings.TrimPrefix(output, "\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch {
		case line == "Script failed":
			return output, model.ResultError
		case hasAnyPrefix(line, "Exit code: ", "Process exited with code ") && !strings.HasSuffix(line, " 0"):
			return line + "\n" + agent.Words(output), model.ResultError
		}
	}
	return output, model.ResultRan
}

func resultWithoutHeader(text string) model.Result {
	switch {
	case slices.Contains(refusals, text):
		return model.ResultRefused
	case strings.HasPrefix(text, "Success."):
		return model.ResultRan
	case strings.HasPrefix(text, "aborted by user"):
		return model.ResultError
	default:
		return ""
	}
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
