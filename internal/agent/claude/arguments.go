package claude

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// encode returns one line of JSON, or nil if value contains broken JSON.
func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return nil
	}
	return bytes.TrimSpace(out.Bytes())
}

// arguments is a tool's input, or an object within it. It remembers which
// members were taken for a layout, so that all others can be shown as fields.
type arguments struct {
	label   string
	raw     json.RawMessage
	members map[string]json.RawMessage
	taken   []string
	nested  []*arguments
}

func readArguments(label string, raw json.RawMessage) (*arguments, bool) {
	args := &arguments{label: label, raw: raw}
	return args, agent.DecodeObject(raw, &args.members) == nil
}

// peek returns a member, if it has the wanted type.
func peek[T string | bool | []json.RawMessage](args *arguments, key string) (value T, ok bool) {
	var found *T
	if json.Unmarshal(args.members[key], &found) != nil || found == nil {
		return value, false
	}
	return *found, true
}

// take is peek for a member that the layout shows.
func take[T string | bool | []json.RawMessage](args *arguments, key string) (T, bool) {
	value, ok := peek[T](args, key)
	if ok {
		args.taken = append(args.taken, key)
	}
	return value, ok
}

// takeText takes a member that is text for a person. A string of JSON is
// left to be shown as fields.
func (a *arguments) takeText(key string) string {
	if words, _ := peek[string](a, key); model.IsEnvelope(words) {
		return ""
	}
	words, _ := take[string](a, key)
	return words
}

// takeObjects takes a member that is a list of objects, and nothing else.
func (a *arguments) takeObjects(key string) []*arguments {
	items, ok := peek[[]json.RawMessage](a, key)
	if !ok {
		return nil
	}
	objects := make([]*arguments, len(items))
	for i, item := range items {
		if objects[i], ok = readArguments(fmt.Sprintf("%s%s[%d].", a.label, key, i), item); !ok {
			return nil
		}
	}
	a.taken = append(a.taken, key)
	a.nested = append(a.nested, objects...)
	return objects
}

// rest returns everything that was not taken.
func (a *arguments) rest() []model.Field {
	fields := agent.Fields(a.raw, a.taken...)
	for i := range fields {
		fields[i].Label = a.label + fields[i].Label
	}
	for _, object := range a.nested {
		fields = append(fields, object.rest()...)
	}
	return fields
}
