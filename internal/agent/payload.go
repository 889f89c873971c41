package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// maxText bounds a prompt or a message, so that a huge one cannot make its event too large to send.
const maxText = 16 << 10

// ErrNoSession is the error for a payload that names no session.
var ErrNoSession = errors.New("it names no session")

// DecodeObject fills in what it can of a JSON object. The formats change
// between versions, so a field of another type is left empty.
func DecodeObject[T any](data []byte, into *T) error {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return errors.New("not a JSON object")
	}
	if err := json.Unmarshal(data, into); !errors.As(err, new(*json.UnmarshalTypeError)) {
		return err
	}
	return nil
}

// Clip shortens a prompt or a message to what a row can use.
func Clip(text string) string { return shorten(text, maxText) }

func shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}

// StringArg returns the string under a top-level key. It is empty for any other
// value, and for a string of JSON, which is left to be shown as fields.
func StringArg(input json.RawMessage, key string) string {
	var members map[string]json.RawMessage
	var words string
	if DecodeObject(input, &members) != nil || json.Unmarshal(members[key], &words) != nil || model.IsEnvelope(words) {
		return ""
	}
	return words
}

// Describe lays out a call to a tool that has no layout of its own. Every
// argument becomes a field, except those in shown.
func Describe(tool string, input json.RawMessage, shown ...string) model.Content {
	content := model.Content{Kind: model.KindApproval, Tool: tool, Fields: Fields(input, shown...)}
	content.Subject = Subject(content.Fields)
	for _, field := range content.Fields {
		if slices.Contains(pathLabels, field.Label) {
			content.Paths = append(content.Paths, field.Value)
		}
	}
	return content
}

// DescribeShell lays out a call whose "command" is for a shell.
func DescribeShell(tool string, input json.RawMessage) model.Content {
	command, description := StringArg(input, "command"), StringArg(input, "description")
	if command == "" {
		return model.Content{Kind: model.KindUnknown, Tool: tool}
	}
	shown := []string{"command"}
	if description != "" {
		shown = append(shown, "description")
	}
	return model.Content{Kind: model.KindApproval, Tool: tool, Command: command, Description: description, Fields: Fields(input, shown...)}
}

// CallFolder returns the absolute folder that a call would run in: the one that it
// names, or else cwd, where the agent says that it is. It is empty if that
// cannot be told.
func CallFolder(cwd, named string) string {
	switch {
	case filepath.IsAbs(named):
		return filepath.Clean(named)
	case filepath.IsAbs(cwd):
		return filepath.Join(cwd, named)
	default:
		return ""
	}
}

// WithPatch adds a change in the format of apply_patch, and the files that it names.
func WithPatch(content model.Content, patch string) model.Content {
	var names []string
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				path = strings.TrimSpace(path)
				content.Paths = append(content.Paths, path)
				names = append(names, filepath.Base(path))
			}
		}
	}
	content.Patch, content.Subject = patch, strings.Join(names, ", ")
	return content
}

// DescribeQuestions lays out a call whose "questions" are for the person.
func DescribeQuestions(tool string, input json.RawMessage) model.Content {
	var args struct {
		Questions []struct {
			Question string         `json:"question"`
			Header   string         `json:"header"`
			Options  []model.Option `json:"options"`
		} `json:"questions"`
	}
	_ = DecodeObject(input, &args) // with none, the tool's name still says that it asks
	content := model.Content{Kind: model.KindQuestion, Tool: tool}
	for _, asked := range args.Questions {
		content.Questions = append(content.Questions, model.Question{Text: asked.Question, Header: asked.Header, Options: asked.Options})
	}
	return content
}

// IsProgram reports whether a command's program has one of these names.
func IsProgram(command []string, names ...string) bool {
	return len(command) > 0 && slices.Contains(names, strings.TrimSuffix(filepath.Base(command[0]), ".exe"))
}

// IsScriptOf reports whether a command's script is one of these files of an npm package.
func IsScriptOf(command []string, npmPackage string, files ...string) bool {
	return len(command) > 0 && slices.ContainsFunc(files, func(file string) bool {
		return strings.HasSuffix(command[0], "/"+npmPackage+"/"+file)
	})
}

// HasArg reports whether any of these words is an argument, alone or as word=value.
func HasArg(args []string, words ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(words, name)
	})
}
