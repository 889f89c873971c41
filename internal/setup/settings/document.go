// Package settings edits files that belong to an agent and its user, and
// disturbs nothing in them that is not ours.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\ufeff"
	whitespace    = " \t\r\n"
)

// Syntax is the kind of JSON that an agent can read.
type Syntax int

// The syntaxes. Neither allows a comma before a closing bracket.
const (
	PlainJSON Syntax = iota
	CommentedJSON
)

// document is a parsed file that packs back into the very same bytes.
type document struct {
	root   hujson.Value
	mark   string
	source []byte
	layout layout
}

func parse(file []byte, syntax Syntax) (*document, error) {
	if bytes.HasPrefix(file, []byte{0xff, 0xfe}) || bytes.HasPrefix(file, []byte{0xfe, 0xff}) {
		return nil, errors.New("line 1: the file is in UTF-16; save it as UTF-8")
	}
	doc := &document{source: bytes.TrimPrefix(file, []byte(byteOrderMark))}
	doc.mark = string(file[:len(file)-len(doc.source)])
	if len(bytes.Trim(doc.source, whitespace)) == 0 {
		doc.source = []byte("{}\n")
	}

	var err error
	if doc.root, err = hujson.Parse(doc.source); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if err := doc.checkSyntax(syntax); err != nil {
		return nil, err
	}
	if doc.root.Value.Kind() != '{' {
		return nil, doc.errorAt(doc.root.StartOffset, "the settings must be an object, in { }")
	}
	doc.layout = layoutOf(doc)
	return doc, nil
}

// checkSyntax rejects what hujson reads but the agent would not.
func (d *document) checkSyntax(syntax Syntax) error {
	for value := range d.root.All() {
		if items := itemsOf(value); len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
			return d.errorAt(items[len(items)-1].value.EndOffset, "JSON allows no comma after the last item")
		}
	}
	if syntax == CommentedJSON {
		return nil
	}
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.source, new(json.RawMessage))); ok {
		offset := int(broken.Offset) - 1
		if d.source[offset] == '/' {
			return d.errorAt(offset, "JSON allows no comments")
		}
		return d.errorAt(offset, broken.Error())
	}
	return nil
}

func (d *document) errorAt(offset int, problem string) error {
	return fmt.Errorf("line %d: %s", 1+bytes.Count(d.source[:offset], []byte("\n")), problem)
}

func (d *document) pack() []byte { return append([]byte(d.mark), d.root.Pack()...) }

// Peek returns what it can read of a settings file, and the zero value of the rest.
func Peek[T any](path string, syntax Syntax) T {
	var decoded T
	file, _ := Read(path)
	if doc, err := parse(file, syntax); err == nil {
		doc.root.Standardize()
		_ = json.Unmarshal(doc.root.Pack(), &decoded)
	}
	return decoded
}
