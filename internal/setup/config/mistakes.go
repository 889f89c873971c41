package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agenttui/agenttui/model"
)

// BadBinding is the error for a line of [keys] that the dashboard finds wrong,
// in the form of those from [Load].
func BadBinding(path, action string, cause error) error {
	data, _ := os.ReadFile(path) // if it has gone since, only the line is lost
	found := mistakes{path: path, text: asText(data)}
	found.add("keys."+action, cause)
	return found.err()
}

// mistakes collects what is wrong with one file.
type mistakes struct {
	path, text string
	list       []mistake
}

type mistake struct {
	line       int
	key, cause string
}

// add notes a mistake in the setting with this dotted key, unless cause is nil.
func (m *mistakes) add(key string, cause error) {
	if cause != nil {
		m.list = append(m.list, mistake{lineOf(m.text, key, 0), key, cause.Error()})
	}
}

// addInTable is add for one of several [[tables]] of a name, counted from zero. With no key it is about the table itself.
func (m *mistakes) addInTable(name string, index int, key string, cause error) {
	if key = strings.TrimSuffix(name+"."+key, "."); cause != nil {
		m.list = append(m.list, mistake{lineOf(m.text, key, index), key, cause.Error()})
	}
}

// addDecoding notes each unknown key, or the one mistake at which the decoder stopped.
func (m *mistakes) addDecoding(err error) {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, each := range unknown.Errors {
			line, _ := each.Position()
			key := strings.Join(each.Key(), ".")
			m.list = append(m.list, mistake{line, key, "unknown key" + suggest(key)})
		}
	} else if stop, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := stop.Position()
		// After a syntax error the decoder names no key, so the line itself is shown.
		key := cmp.Or(strings.Join(stop.Key(), "."), fmt.Sprintf("%+q", strings.Split(m.text, "\n")[line-1]))
		m.list = append(m.list, mistake{line, key, plainCause(stop)})
	} else {
		m.add("", err)
	}
}

// err returns a line for each mistake, in the file's order, or nil if there is none.
func (m *mistakes) err() error {
	slices.SortFunc(m.list, func(a, b mistake) int { return cmp.Or(a.line-b.line, cmp.Compare(a.key, b.key)) })
	var errs []error
	for _, each := range m.list {
		errs = append(errs, fmt.Errorf("%s:%d: %s: %s", m.path, each.line, model.Line(each.key), model.Line(each.cause)))
	}
	return errors.Join(errs...)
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
	distance := func(name string) int { return levenshtein.ComputeDistance(strings.ToLower(key), name) }
	nearest := slices.MinFunc(settingNames(), func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= len(key)/3+1 {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; the top of the file, under no heading, takes " + strings.Join(settingNames(), ", ")
}

// lineOf returns the line that sets a dotted key, or the inline table that has it. It
// passes over the first skip of the [[tables]] that the key could be in.
func lineOf(text, key string, skip int) int {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	line, table, want := 1, "", strings.ToLower(key)+"."
	tables := 0
	for parser.NextExpression() {
		expression, path, here := parser.Expression(), "", 0
		for parts := expression.Key(); parts.Next(); {
			path, here = path+strings.ToLower(string(parts.Node().Data))+".", parser.Shape(parts.Node().Raw).Start.Line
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
			return here
		} else if strings.HasPrefix(want, path) {
			line = here
		}
	}
	return line
}
