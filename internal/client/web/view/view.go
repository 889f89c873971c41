// Package view draws the page's screens as HTML, and does no I/O.
//
// Foreign text takes two steps to stay text. [model.Text] or [model.Line] spells out
// what is invisible or would reorder it, and html/template then escapes it.
package view

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/model"
)

//go:embed templates
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"line": model.Line, "text": model.Text, "lines": strings.Lines}
	return template.Must(template.New("").Funcs(funcs).ParseFS(files, "templates/*.html"))
})

// render panics on a mistake in a template, which no input can cause.
func render[T any](name string, data T) string {
	var html strings.Builder
	if err := templates().ExecuteTemplate(&html, name, data); err != nil {
		panic(err)
	}
	return html.String()
}

// digest names texts in a way that is safe as an element's id.
func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return "d" + hex.EncodeToString(hash.Sum(nil)[:12])
}
