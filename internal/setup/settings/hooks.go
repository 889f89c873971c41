package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/tailscale/hujson"
)

// How deep each part of the table lies:
//
//	{"hooks": {"Event": [{"hooks": [{"command": "…"}]}]}}
const (
	tableDepth = iota + 1
	eventDepth
	groupDepth
	_
	_
	fieldDepth
)

// Hook is a command that an agent is to run on one event, for every tool.
type Hook struct {
	Event string `json:"-"`
	// Name and Status label it in the agent's own screens.
	Name    string `json:"name,omitempty"`
	Command string `json:"command"`
	// Timeout is in the agent's own unit.
	Timeout int    `json:"timeout"`
	Status  string `json:"statusMessage,omitempty"`
}

// HookTable edits the "hooks" object that Claude Code, Codex and Gemini CLI
// have in common.
type HookTable struct {
	Syntax Syntax
	// IsOurs tells our commands from everyone else's.
	IsOurs func(command string) bool
}

// Entry is one hook of ours in a file.
type Entry struct {
	Event, Command string
	// Group is its place among the event's groups, and Handler its place in that group.
	Group, Handler int
}

// Entries returns our hooks in the file.
func (t HookTable) Entries(file []byte) ([]Entry, error) {
	doc, err := parse(file, t.Syntax)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, event := range itemsOf(member(&doc.root, "hooks")) {
		for _, ours := range t.find(event.value) {
			entries = append(entries, Entry{event.name(), text(member(ours.handler, "command")), ours.groupAt, ours.handlerAt})
		}
	}
	return entries, nil
}

// Set returns the file with exactly these hooks of ours. One that is there
// already is updated where it stands, and a new one goes last, since Codex ties
// its trust in a hook to the position.
//
// original is the file before it first had hooks of ours. It tells which of the
// brackets that end up empty were the user's. Nil stands for no file, in the
// result too.
func (t HookTable) Set(file, original []byte, hooks []Hook) ([]byte, error) {
	doc, err := parse(file, t.Syntax)
	if err != nil {
		return nil, err
	}
	for _, hook := range hooks {
		if err := t.put(doc, hook); err != nil {
			return nil, err
		}
	}
	before, err := parse(original, t.Syntax)
	if err != nil {
		before, original = &document{root: hujson.Value{Value: &hujson.Object{}}}, []byte("{}\n")
	}
	if !t.removeSurplus(doc, before, hooks) && len(hooks) == 0 {
		return file, nil
	}
	if isEmpty(&doc.root) {
		if isEmpty(&before.root) && len(bytes.Trim(slices.Concat(doc.root.BeforeExtra, doc.root.AfterExtra), whitespace)) == 0 {
			return original, nil
		}
		restoreEmpty(&doc.root, &before.root)
	}
	return doc.pack(), nil
}

// handlerRef is one handler of ours, and the group that it is in.
type handlerRef struct {
	group, handler     *hujson.Value
	groupAt, handlerAt int
}

func (t HookTable) find(event *hujson.Value) []handlerRef {
	var found []handlerRef
	for groupAt, group := range itemsOf(event) {
		for handlerAt, handler := range itemsOf(member(group.value, "hooks")) {
			if t.IsOurs(text(member(handler.value, "command"))) {
				found = append(found, handlerRef{group.value, handler.value, groupAt, handlerAt})
			}
		}
	}
	return found
}

func (t HookTable) put(doc *document, hook Hook) error {
	table, err := doc.container(&doc.root, tableDepth, "hooks", "{}")
	if err != nil {
		return err
	}
	event, err := doc.container(table, eventDepth, hook.Event, "[]")
	if err != nil {
		return err
	}
	if found := t.find(event); len(found) > 0 {
		doc.setField(found[0].handler, "command", hujson.String(hook.Command))
		doc.setField(found[0].handler, "timeout", hujson.Literal(strconv.Itoa(hook.Timeout)))
		return nil
	}
	doc.layout.add(event, groupDepth, "", hook.group())
	return nil
}

// container returns the object or array under a key, adding it if need be.
func (d *document) container(parent *hujson.Value, depth int, name, empty string) (*hujson.Value, error) {
	found := member(parent, name)
	if found == nil {
		return d.layout.add(parent, depth, name, []byte(empty)), nil
	}
	if found.Value.Kind() != hujson.Kind(empty[0]) {
		return nil, d.errorAt(found.StartOffset, fmt.Sprintf("the value of %q must be in %c %c", name, empty[0], empty[1]))
	}
	return found, nil
}

func (d *document) setField(handler *hujson.Value, name string, value hujson.Literal) {
	switch field := member(handler, name); {
	case field == nil:
		d.layout.add(handler, fieldDepth, name, value)
	case text(field) != value.String(): // another spelling of the same string stays
		field.Value = value
	}
}

func (h Hook) group() []byte {
	type handler struct {
		Type string `json:"type"`
		Hook
	}
	var group bytes.Buffer
	encoder := json.NewEncoder(&group)
	encoder.SetEscapeHTML(false) // people read the > of a redirection
	_ = encoder.Encode(struct {  //nolint:errchkjson // strings and numbers always encode
		Hooks []handler `json:"hooks"`
	}{[]handler{{"command", h}}})
	return bytes.TrimSpace(group.Bytes())
}

// removeSurplus removes every hook of ours but one for each wanted event, and the
// brackets that only they needed. It reports whether it removed any.
func (t HookTable) removeSurplus(doc, before *document, wanted []Hook) bool {
	table, tableBefore := member(&doc.root, "hooks"), member(&before.root, "hooks")
	removed := false
	for _, event := range slices.Backward(itemsOf(table)) {
		surplus := t.find(event.value)
		if len(surplus) > 0 && slices.ContainsFunc(wanted, func(h Hook) bool { return h.Event == event.name() }) {
			surplus = surplus[1:]
		}
		for _, ours := range slices.Backward(surplus) {
			handlers := member(ours.group, "hooks")
			if remove(handlers, ours.handler); isEmpty(handlers) {
				remove(event.value, ours.group)
			}
		}
		if len(surplus) > 0 {
			removed = true
			prune(table, event.value, member(tableBefore, event.name()))
		}
	}
	if removed {
		prune(&doc.root, table, tableBefore)
	}
	return removed
}

// prune removes a container that has become empty, unless it was there before.
func prune(parent, container, before *hujson.Value) {
	if isEmpty(container) && !restoreEmpty(container, before) {
		remove(parent, container)
	}
}

// restoreEmpty gives an empty container the spacing that it had before, and
// reports whether it was there.
func restoreEmpty(container, before *hujson.Value) bool {
	*closing(container) = nil
	if before == nil || before.Value.Kind() != container.Value.Kind() {
		return false
	}
	if isEmpty(before) {
		*closing(container) = *closing(before)
	}
	return true
}
