// Package view draws the page's screens as HTML, and does no I/O.
//
// Foreign text takes two steps to stay text. [model.Text] or [model.Line] spells out
// what is invisible or would reorder it, and gomponents then escapes it.
//
// It does not use html/template. A program that executes a template must keep every
// method of every type, and the larger binary slows the start of each hook.
package view

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

func render(nodes ...g.Node) string { return g.Group(nodes).String() }

// line and text are foreign text, on one line and on several.
func line[T ~string](foreign T) g.Node { return g.Text(model.Line(string(foreign))) }
func text(foreign string) g.Node       { return g.Text(model.Text(foreign)) }

// paragraph is nothing if the text is empty.
func paragraph(class, foreign string) g.Node {
	return g.If(foreign != "", h.P(h.Class(class), text(foreign)))
}

// codeLines lets the style sheet mark where each line starts, since one that has only wrapped is not another command.
func codeLines(foreign string) (lines g.Group) {
	for one := range strings.Lines(foreign) {
		lines = append(lines, h.Span(text(one)))
	}
	return lines
}

// digest names texts in a way that is safe as an element's id.
func digest(texts ...string) string {
	hash := sha256.New()
	for _, one := range texts {
		fmt.Fprintf(hash, "%d:%s", len(one), one)
	}
	return "d" + hex.EncodeToString(hash.Sum(nil)[:12])
}
