package claude

import (
	"encoding/json"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// pathArguments are the names under which tools, MCP ones too, take a file or a folder.
var pathArguments = []string{"file_path", "notebook_path", "scriptPath", "path"}

// DescribeAsk returns a permission request as content. The call's ID is left empty.
func DescribeAsk(tool string, input, suggestions json.RawMessage) (model.Content, model.Call) {
	content := describe(tool, input)
	content.CanStop = true
	for _, offer := range offers(suggestions) {
		content.Grants = append(content.Grants, offer.grant)
	}
	content = content.Readable()
	return content, model.Call{Fingerprint: fingerprint(tool, input), Summary: content.Summary()}
}

func describe(tool string, input json.RawMessage) model.Content {
	args, isObject := readArguments("", input)
	if !isObject {
		return model.Content{Kind: model.KindUnknown, Tool: tool}
	}
	content := model.Content{Kind: model.KindApproval, Tool: tool}
	arrange, hasLayout := layouts[tool]
	if hasLayout && !arrange(args, &content) {
		return model.Content{Kind: model.KindUnknown, Tool: tool}
	}
	for _, key := range pathArguments {
		if path, _ := peek[string](args, key); path != "" {
			content.Paths = append(content.Paths, path)
		}
	}
	content.Fields = args.rest()
	if !hasLayout {
		content.Subject = agent.Subject(content.Fields)
	}
	return content
}

// fingerprint leaves out what differs between the events of one call.
func fingerprint(tool string, input json.RawMessage) string {
	switch tool {
	case "Bash", "PowerShell", "Monitor":
		return agent.Fingerprint(tool, input, "description")
	case questionTool:
		return agent.Fingerprint(tool, input, "answers", "annotations")
	default:
		return agent.Fingerprint(tool, input)
	}
}
