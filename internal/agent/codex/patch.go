package codex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const patchOpening = "*** Begin Patch"

// patchStep lays out a call to apply_patch.
func patchStep(text string) agent.Step {
	content := agent.WithPatch(model.Content{Tool: patchTool}, text)
	content.Subject = strings.Join(content.Paths, ", ")
	step := agent.CallStep("", content)
	step.Fingerprint, step.Proposed, step.StatesExit = text, unified(text), true
	return step
}

// unified turns a change in the format of apply_patch into a diff.
func unified(text string) (patch agent.Patch) {
	var from, to string
	var hunks strings.Builder
	next := func(nextFrom, nextTo string) {
		if from != "" {
			patch.AddFile(from, to, hunks.String())
		}
		from, to = nextFrom, nextTo
		hunks.Reset()
	}
	for line := range strings.Lines(text) {
		switch header, path, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": "); {
		case header == "*** Add File":
			next(agent.NoFile, path)
		case header == "*** Update File":
			next(path, path)
		case header == "*** Delete File":
			next(path, agent.NoFile)
		case header == "*** Move to":
			to = path
		case !strings.HasPrefix(line, "*** "):
			if hunks.Len() == 0 && !strings.HasPrefix(line, "@@") {
				hunks.WriteString("@@\n")
			}
			hunks.WriteString(line)
		}
	}
	next("", "")
	return patch
}

// changes is what a patch did to each file. Unlike the patch, it has the numbers of the lines.
type changes map[string]struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	Hunks   string `json:"unified_diff"`
	MovedTo string `json:"move_path"`
}

func (c changes) patch() (patch agent.Patch) {
	for _, path := range slices.Sorted(maps.Keys(c)) {
		switch change := c[path]; change.Type {
		case "add":
			patch.AddFile(agent.NoFile, path, agent.WholeHunk('+', change.Content))
		case "delete":
			patch.AddFile(path, agent.NoFile, agent.WholeHunk('-', change.Content))
		default:
			// The names of the file may come before the first hunk.
			patch.AddFile(path, cmp.Or(change.MovedTo, path), change.Hunks[max(0, strings.Index(change.Hunks, "@@ ")):])
		}
	}
	return patch
}
