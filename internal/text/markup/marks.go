package markup

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// The attributes hold an item's box, and the character that an emphasis was written with.
const taskAttribute, markAttribute = "task", "mark"

// ItemMark returns an item's number as that was written, since other text may refer to it, or its
// plus sign, as in a diff or a list of what is for and against. Any other bullet is empty.
func ItemMark(item *ast.ListItem, source []byte) string {
	written := bytes.TrimLeft(source[item.Pos():], " ")
	if digits := len(written) - len(bytes.TrimLeft(written, "0123456789")); digits > 0 || bytes.HasPrefix(written, []byte("+")) {
		return string(written[:digits+1])
	}
	return ""
}

// TaskBox returns the box that starts an item, such as "[x]", if it has one.
func TaskBox(item *ast.ListItem, source []byte) string { return attribute(item, taskAttribute, source) }

// EmphasisMark returns the character that an emphasis was written with.
func EmphasisMark(node *ast.Emphasis, source []byte) string {
	return attribute(node, markAttribute, source)
}

// LinkTarget returns where a link or an image leads, with its title.
func LinkTarget(destination text.SingleLineValue, title text.MultiLineValue, source []byte) string {
	if title.IsEmpty() {
		return destination.Str(source)
	}
	return destination.Str(source) + ` "` + title.Str(source) + `"`
}

// LinkIsCode reports whether a link is likelier to be code, as in handlers[name](request).
func LinkIsCode(link ast.Node, source []byte) bool {
	at := link.Pos()
	return at > 0 && (isASCIIWord(rune(source[at-1])) || source[at-1] == ']')
}

func attribute(node ast.Node, name string, source []byte) string {
	if value, found := node.Attribute(name); found {
		return value.Str(source)
	}
	return ""
}
