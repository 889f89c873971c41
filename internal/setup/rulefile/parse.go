package rulefile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/tomlfile"
)

const heading = "[[rule]]"

// A table is an entry, and where its keys stand in the file.
type table struct {
	Entry
	keys []keyLines
	// flawed is set once a key has a mistake, after which the rule as a whole is not worth checking.
	flawed bool
}

type keyLines struct {
	key         string
	first, last int
}

func (t *table) lastLine() int {
	if len(t.keys) == 0 {
		return t.Line
	}
	return t.keys[len(t.keys)-1].last
}

// lineOf returns the line that sets a key, or else that of the heading.
func (t *table) lineOf(key string) int {
	if i := slices.IndexFunc(t.keys, func(k keyLines) bool { return k.key == key }); i >= 0 {
		return t.keys[i].first
	}
	return t.Line
}

// parse returns the tables of a file, or none if it has a mistake.
func parse(path string, data []byte) ([]*table, error) {
	r := reader{found: tomlfile.Mistakes{Path: path, Text: tomlfile.Text(data)}, line: 1}
	text := []byte(r.found.Text)
	// The parser below leaves some checks, such as that of a date, to the decoder.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return nil, r.stopped(err)
	}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		r.take(parser.Expression())
	}
	for _, each := range r.tables {
		if mistake, found := errors.AsType[*rules.MistakeError](rules.Validate(each.Rule)); found && !each.flawed {
			r.found.Add(each.lineOf(mistake.Key), cmp.Or(mistake.Key, heading), mistake.Text)
		}
	}
	if err := errors.Join(parser.Error(), r.found.Err()); err != nil {
		return nil, err
	}
	return r.tables, nil
}

// A reader takes the expressions of a file in their order.
type reader struct {
	found  tomlfile.Mistakes
	tables []*table
	// current is the table that keys go into. It is nil above the first heading.
	current      *table
	line, offset int
}

func (r *reader) stopped(err error) error {
	stop, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		r.found.Add(1, "rule", err.Error())
		return r.found.Err()
	}
	cause := strings.TrimPrefix(stop.Error(), "toml: ")
	line, _ := stop.Position()
	switch written := strings.ToLower(strings.TrimSpace(strings.Split(r.found.Text, "\n")[line-1])); {
	case strings.HasPrefix(written, "["):
		cause += "; each rule starts with the line " + heading
	case len(stop.Key()) > 0 && strings.Contains(cause, "already"):
		cause = "is set twice; each rule starts with the line " + heading
	case strings.HasPrefix(written, keyUntil):
		cause = wantUntil
	default:
		cause += `; a line of a rule reads like command = "go test"`
	}
	r.found.AddStop(stop, cause)
	return r.found.Err()
}

// lineAt returns the line of an offset, which must not be before the last one asked for.
func (r *reader) lineAt(offset uint32) int {
	r.line += strings.Count(r.found.Text[r.offset:offset], "\n")
	r.offset = int(offset)
	return r.line
}

func (r *reader) take(expression *unstable.Node) {
	var parts []string
	for keys := expression.Key(); keys.Next(); {
		parts = append(parts, strings.ToLower(string(keys.Node().Data)))
		r.lineAt(keys.Node().Raw.Offset)
	}
	key, line := strings.Join(parts, "."), r.line
	switch {
	case expression.Kind != unstable.KeyValue:
		r.startTable(expression.Kind, key, line)
	case r.current == nil:
		r.found.Add(line, key, "is outside a rule; each rule starts with the line "+heading)
	default:
		r.setKey(keyLines{key, line, r.lineAt(expression.Raw.Offset + expression.Raw.Length)}, expression.Value())
	}
}

func (r *reader) startTable(kind unstable.Kind, name string, line int) {
	r.current = &table{Entry: Entry{Line: line}}
	if kind == unstable.ArrayTable && name == "rule" {
		r.tables = append(r.tables, r.current)
		return
	}
	written := "[" + name + "]"
	if kind == unstable.ArrayTable {
		written = "[" + written + "]"
	}
	r.found.Add(line, written, "each rule starts with the line "+heading)
}

func (r *reader) setKey(at keyLines, value *unstable.Node) {
	t := r.current
	err := set(&t.Rule, at.key, value)
	if t.lineOf(at.key) != t.Line {
		err = errors.New("is set twice") // in another letter case, which the decoder lets through
	}
	if t.keys = append(t.keys, at); err != nil {
		t.flawed = true
		r.found.Add(at.first, at.key, err.Error())
	}
}
