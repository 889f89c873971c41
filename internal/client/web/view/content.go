package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

// maxIndented is the largest payload that is indented, which can make it a hundred times larger.
const maxIndented = 32 << 10

// end marks where a request ends. The script approves nothing until it has been in view.
func end() g.Node { return h.Div(h.Class("end")) }

// known draws everything that an approval would cover.
func known(detail model.Detail, folder string, room *budget) g.Node {
	content := detail.Content.Readable()
	return g.Group{
		paragraph("typed", room.take(content.Description)),
		g.If(content.Command != "", h.Pre(h.Class("command"), codeLines(room.take(content.Command)))),
		g.Iff(!repeatsSubject(content), func() g.Node { return h.Pre(codeLines(room.take(content.Subject))) }),
		g.If(len(content.Fields) > 0, h.Dl(drawAll(room, content.Fields, func(_ int, field model.Field) g.Node {
			return g.Group{h.Dt(line(room.take(field.Label))), h.Dd(h.Pre(codeLines(cmp.Or(room.take(field.Value), `""`))))}
		}))),
		paragraph("muted", room.take(detail.DiffNote)),
		changedFiles(detail, folder, room),
		h.Div(h.Class("prose"), markdown(room.take(content.Text))),
		drawAll(room, content.Questions, func(number int, asked model.Question) g.Node { return question(number, asked, room) }),
	}
}

func unknown(payload []byte, room *budget) g.Node {
	return g.Group{
		h.P(g.Text("Nothing in this request can be put into words.")),
		h.Details(h.Summary(g.Text("Show details")), h.Pre(codeLines(cmp.Or(room.take(indented(payload)), "No payload was kept."))), end()),
	}
}

func question(number int, asked model.Question, room *budget) g.Node {
	kind := "radio"
	if asked.Multiple {
		kind = "checkbox"
	}
	box := g.Group{h.Type(kind), h.Name("question-" + strconv.Itoa(number))}
	return h.FieldSet(
		h.Legend(h.Small(line(room.take(asked.Header))), text(room.take(asked.Text))),
		drawAll(room, asked.Options, func(index int, option model.Option) g.Node {
			return h.Label(h.Input(box, h.Value(strconv.Itoa(index))), h.Span(h.B(text(room.take(option.Label))), text(" "+room.take(option.Description))))
		}),
		h.Label(h.Input(box, h.Class("other"), h.Aria("label", "Something else")),
			h.Textarea(h.Rows("1"), h.Aria("label", "Your own answer"), h.Placeholder("Something else"))))
}

// where names the folder that a call would run in, and stands out if that is not its session's.
func where(folder, sessions string, room *budget) g.Node {
	switch named := h.Code(line(room.take(folder))); folder {
	case "":
		return paragraph("muted", "In a folder that is not known")
	case sessions:
		return h.P(h.Class("muted"), g.Text("In "), named)
	default:
		return h.P(h.Class("trouble"), g.Text("In "), named, g.Text(", which is not the session's folder"))
	}
}

// repeatsSubject reports whether some other part of a request has all of its subject.
func repeatsSubject(content model.Content) bool {
	parts := []string{content.Command, content.Description, content.Text}
	if content.File != nil {
		parts = append(parts, content.File.Path)
	}
	has := func(part string) bool { return strings.Contains(part, content.Subject) }
	return slices.ContainsFunc(parts, has) || slices.ContainsFunc(content.Fields, func(field model.Field) bool { return has(field.Value) })
}

func indented(payload []byte) string {
	var out bytes.Buffer
	if len(payload) <= maxIndented && json.Indent(&out, payload, "", "  ") == nil {
		return out.String()
	}
	return string(payload)
}
