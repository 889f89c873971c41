package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html/template"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// maxIndented is the largest payload that is indented, which can make it a hundred times larger.
const maxIndented = 32 << 10

// Request is the screen of an open request. Only its Row may be replaced.
type Request struct {
	Row     Row
	Request model.Request
	ID      string
	// Shown names all that an answer would be about.
	Shown string
	Body  template.HTML

	Questions []model.Question
	// Unknown says that only its payload can tell what it asks, and Partial that it is too long to be shown whole.
	Unknown, Partial bool
	Warned           bool
}

// body is everything that an approval would cover.
type body struct {
	Folder               string
	Elsewhere            bool
	Warnings             []string
	Description, Command string
	Subject              string
	Fields               []model.Field
	DiffNote             string
	Files                []file
	Text                 []node
	Questions            []model.Question
	Unknown              bool
	Payload              string
}

// NewRequest draws the body of a request once, since it may be long.
func NewRequest(row Row, request model.Request, detail model.Detail) *Request {
	content, room := detail.Content.Readable(), newBudget()
	folder := cmp.Or(request.Cwd, content.Cwd, row.Cwd)
	b := body{Folder: room.take(folder), Elsewhere: folder != row.Cwd, Warnings: takeAll(room, detail.Warnings, room.take)}
	// A later release's kind may have parts that this one would not show.
	if b.Unknown = !slices.Contains([]model.Kind{model.KindApproval, model.KindQuestion, model.KindPlan}, content.Kind); b.Unknown {
		b.Payload = room.take(indented(detail.Payload))
	} else {
		b.describe(detail, content, room)
	}
	html, link := render("request-body", b), row.RequestLink(request.ID)
	r := &Request{
		Row: row, Request: request, ID: digest(link), Shown: digest(link, html), Body: template.HTML(html),
		Unknown: b.Unknown, Partial: room.spent, Warned: len(detail.Warnings) > 0,
	}
	if !b.Unknown {
		r.Questions = content.Questions
	}
	return r
}

func (b *body) describe(detail model.Detail, content model.Content, room *budget) {
	b.Command, b.Description = room.take(content.Command), room.take(content.Description)
	if !repeatsSubject(content) {
		b.Subject = room.take(content.Subject)
	}
	b.Fields = takeAll(room, content.Fields, func(field model.Field) model.Field {
		return model.Field{Label: room.take(field.Label), Value: room.take(field.Value)}
	})
	b.DiffNote, b.Files = room.take(detail.DiffNote), changedFiles(detail, b.Folder, room)
	b.Text = markdown(room.take(content.Text))
	b.Questions = takeAll(room, content.Questions, func(question model.Question) model.Question {
		question.Header, question.Text = room.take(question.Header), room.take(question.Text)
		question.Options = takeAll(room, question.Options, func(option model.Option) model.Option {
			return model.Option{Label: room.take(option.Label), Description: room.take(option.Description)}
		})
		return question
	})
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
	var text bytes.Buffer
	if len(payload) <= maxIndented && json.Indent(&text, payload, "", "  ") == nil {
		return text.String()
	}
	return string(payload)
}

// HTML draws the screen.
func (r *Request) HTML() string { return render("request", r) }

// Heading names what is asked for.
func (r *Request) Heading() string {
	switch {
	case r.Unknown:
		return model.UnknownRequest
	case r.Request.Kind == model.KindQuestion:
		return "Question"
	case r.Request.Kind == model.KindPlan:
		return "Plan"
	default:
		return r.Request.Tool
	}
}

// WhyNotDeny is empty if the request can be denied. One whose process has died still can.
func (r *Request) WhyNotDeny() string {
	if r.Request.Orphaned {
		return r.Row.Machine.Lost
	}
	return cmp.Or(r.Row.Machine.Lost, r.whyBlocked())
}

// WhyNotApprove is empty if the request can be approved.
func (r *Request) WhyNotApprove() string {
	why := cmp.Or(r.Row.Machine.Lost, r.whyBlocked())
	if why == "" && r.Partial {
		return "This is too long to show whole, so approve it at the desk."
	}
	return why
}

func (r *Request) whyBlocked() string {
	if r.Request.Answerable {
		return ""
	}
	return "Not from here: " + cmp.Or(r.Request.Blocked, "answer it in its pane") + "."
}
