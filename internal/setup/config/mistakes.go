package config

import (
	"errors"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
)

// BadBinding is the error for a line of [keys] that the dashboard finds wrong,
// in the form of those from [Load].
func BadBinding(path, action string, cause error) error {
	data, _ := tomlfile.Read(path) // if it has gone since, only the line is lost
	found := mistakesIn(path, data)
	found.add("keys."+action, cause)
	return found.Err()
}

// BadCommandKey is [BadBinding] for the key of a [[command]], counted from zero.
func BadCommandKey(path string, index int, cause error) error {
	data, _ := tomlfile.Read(path)
	found := mistakesIn(path, data)
	found.addInTable("command", index, "key", cause)
	return found.Err()
}

// mistakes finds the line of each mistake from its key.
type mistakes struct{ tomlfile.Mistakes }

func mistakesIn(path string, data []byte) mistakes {
	return mistakes{tomlfile.Mistakes{Path: path, Text: tomlfile.Text(data)}}
}

// add notes a mistake in the setting with this dotted key, unless cause is nil.
func (m *mistakes) add(key string, cause error) { m.addInTable(key, 0, "", cause) }

// addInTable is add for one of several [[tables]] of a name, counted from zero. With no key it is about the table itself.
func (m *mistakes) addInTable(name string, index int, key string, cause error) {
	if cause == nil {
		return
	}
	key, line := strings.TrimSuffix(name+"."+key, "."), 0
	if !m.IsFull() { // finding a line takes a pass over the file
		line = lineOf(m.Text, key, index)
	}
	m.Add(line, key, cause.Error())
}

// addDecoding notes each unknown key, or the one mistake at which the decoder stopped.
func (m *mistakes) addDecoding(err error) {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, each := range unknown.Errors {
			line, _ := each.Position()
			key := strings.Join(each.Key(), ".")
			m.Add(line, key, "unknown key"+suggest(key))
		}
	} else if stop, ok := errors.AsType[*toml.DecodeError](err); ok {
		m.AddStop(stop, plainCause(stop))
	} else {
		m.add("", err)
	}
}

// plainCause rewords the decoder's message, which speaks of Go's types.
func plainCause(err *toml.DecodeError) string {
	switch cause := strings.TrimPrefix(err.Error(), "toml: "); {
	case len(err.Key()) == 0:
		return cause + `; a setting reads like theme = "dark" or bell = false`
	case !strings.HasPrefix(cause, "cannot "):
		return cause
	case strings.HasSuffix(cause, "bool"):
		return "want true or false, without quotes"
	case strings.Contains(cause, "map"):
		return "want a table"
	case strings.HasSuffix(cause, "string"), strings.HasSuffix(cause, "Action"):
		return "want text in quotes"
	default:
		return "this is the wrong kind of value"
	}
}

func settingNames() (names []string) {
	for field := range reflect.TypeFor[Config]().Fields() {
		names = append(names, field.Tag.Get("toml"))
	}
	return names
}

// suggest names the setting that an unknown key is a slip for, or else all of them.
func suggest(key string) string {
	if strings.Contains(key, ".") {
		return "" // it is inside a table
	}
	return "; " + tomlfile.DidYouMean(key, settingNames(), "the top of the file, under no heading, takes "+strings.Join(settingNames(), ", "))
}

// lineOf returns the line that sets a dotted key, or the inline table that has it. It
// passes over the first skip of the [[tables]] that the key could be in.
func lineOf(text, key string, skip int) int {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	offset, table, want := 0, "", strings.ToLower(key)+"."
	tables := 0
	for parser.NextExpression() {
		expression, path, here := parser.Expression(), "", 0
		for parts := expression.Key(); parts.Next(); {
			path, here = path+strings.ToLower(string(parts.Node().Data))+".", int(parts.Node().Raw.Offset)
		}
		if expression.Kind == unstable.KeyValue {
			path = table + path
		} else {
			table = path
		}
		if expression.Kind == unstable.ArrayTable && strings.HasPrefix(want, path) {
			tables++
		}
		if 0 < tables && tables <= skip {
			continue
		}
		if strings.HasPrefix(path, want) {
			offset = here
			break
		} else if strings.HasPrefix(want, path) {
			offset = here
		}
	}
	return strings.Count(text[:offset], "\n") + 1
}
