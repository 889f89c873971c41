package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// item is an element of an array, or a member of an object.
type item struct {
	// start is the name of a member, and otherwise the value itself.
	start, value *hujson.Value
}

func (i item) name() string { return text(i.start) }

// itemsOf returns what an object or array contains, and nothing for any other value.
func itemsOf(container *hujson.Value) []item {
	if container == nil {
		return nil
	}
	var items []item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			items = append(items, item{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{&c.Elements[i], &c.Elements[i]})
		}
	}
	return items
}

// member returns the value of a key, or nil. Of repeated keys the last counts,
// as it does for the agents.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, item := range slices.Backward(itemsOf(object)) {
		if item.start != item.value && item.name() == name {
			return item.value
		}
	}
	return nil
}

func text(value *hujson.Value) string {
	if value != nil {
		if literal, ok := value.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// closing is the space and comments before a container's closing bracket.
func closing(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra //nolint:errcheck // callers pass only containers
}

// isEmpty reports whether a container has neither items nor comments.
func isEmpty(container *hujson.Value) bool {
	return len(itemsOf(container)) == 0 && len(bytes.Trim(*closing(container), whitespace)) == 0
}

// splitComments separates the comments in extra from the space that follows them.
func splitComments(extra hujson.Extra) (comments, space string) {
	comments = strings.TrimRight(string(extra), whitespace)
	return comments, string(extra[len(comments):])
}

// layout is how a file is indented, so that what we add looks like the rest.
type layout struct {
	// newline is empty for a file that is all on one line.
	newline, indent string
}

func layoutOf(doc *document) layout {
	found := layout{newline: "\n", indent: "  "}
	if bytes.Contains(doc.source, []byte("\r\n")) {
		found.newline = "\r\n"
	}
	items := itemsOf(&doc.root)
	if len(items) == 0 {
		return found
	}
	if !bytes.ContainsRune(doc.source[doc.root.StartOffset:doc.root.EndOffset], '\n') {
		return layout{}
	}
	_, space := splitComments(items[0].start.BeforeExtra)
	if at := strings.LastIndexByte(space, '\n'); at >= 0 {
		found.indent = space[at+1:]
	}
	return found
}

func (l layout) lineAt(depth int) string { return l.newline + strings.Repeat(l.indent, depth) }

// render returns compact JSON as it is laid out at this depth.
func (l layout) render(compact []byte, depth int) hujson.ValueTrimmed {
	if l.newline != "" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, compact, strings.Repeat(l.indent, depth), l.indent) // we wrote it, so it is valid
		compact = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(l.newline))
	}
	value, _ := hujson.Parse(compact)
	return value.Value
}

// add appends an item at this depth and returns its value. name is ignored for
// an array. [remove] undoes it to the byte, unless the container was empty.
func (l layout) add(container *hujson.Value, depth int, name string, compact []byte) *hujson.Value {
	comments, space := splitComments(*closing(container))
	before := hujson.Extra(comments + l.lineAt(depth))
	if len(itemsOf(container)) == 0 && comments == "" {
		space = l.lineAt(depth - 1)
	}
	*closing(container) = hujson.Extra(space)

	value := hujson.Value{Value: l.render(compact, depth)}
	switch c := container.Value.(type) {
	case *hujson.Object:
		if l.newline != "" {
			value.BeforeExtra = hujson.Extra(" ")
		}
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: value})
	case *hujson.Array:
		value.BeforeExtra = before
		c.Elements = append(c.Elements, value)
	}
	items := itemsOf(container)
	return items[len(items)-1].value
}

// remove takes an item out of its container, and keeps the comments before it.
func remove(container, value *hujson.Value) {
	items := itemsOf(container)
	at := slices.IndexFunc(items, func(i item) bool { return i.value == value })
	next := closing(container)
	if at+1 < len(items) {
		next = &items[at+1].start.BeforeExtra
	} else if at > 0 {
		// To hujson, space after the last item stands for a trailing comma.
		previous := items[at-1].value
		*next, previous.AfterExtra = slices.Concat(previous.AfterExtra, *next), nil
	}
	if comments, space := splitComments(items[at].start.BeforeExtra); comments != "" {
		if !startsLine(*next) && !hujson.Extra(comments).IsValid() {
			comments += space // a // comment needs its line break
		}
		*next = hujson.Extra(comments + string(*next))
	}

	switch c := container.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, at, at+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, at, at+1)
	}
}

func startsLine(extra hujson.Extra) bool {
	return bytes.HasPrefix(bytes.TrimLeft(extra, " \t\r"), []byte("\n"))
}
