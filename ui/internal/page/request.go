package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// maxIndented is the largest payload that is indented, which can make it a hundred times larger.
	maxIndented = 128 << 10
	// shortBytes is more than a label, or an option on one line, can take.
	shortBytes = 1 << 10
)

// Request lays out everything that an approval would cover.
func (l Layout) Request(detail model.Detail) scroll.Text {
	content := detail.Content.Readable()
	if content.Kind == model.KindUnknown {
		return l.Parts(l.Item("", "Nothing in this request can be put into words.", l.Muted))
	}
	var warnings scroll.Text
	for _, warning := range detail.Warnings {
		warnings = append(warnings, l.Item(l.Urgent.Paint("⚠ "), warning, l.Urgent)...)
	}
	return append(l.Item("", content.Description, ""), l.Parts(
		l.shell(content.Command),
		warnings,
		l.arguments(content),
		l.change(detail),
		l.markdown(content.Text, true),
		l.questions(content.Questions),
	)...)
}

// KnownKind reports whether a kind of request is one that this release knows.
func KnownKind(kind model.Kind) bool {
	return slices.Contains([]model.Kind{"", model.KindApproval, model.KindQuestion, model.KindPlan, model.KindUnknown}, kind)
}

// Elsewhere names the folder that a call would run in, as seen from its
// session's folder. It returns nothing if they are the same, or the call's is not known.
func Elsewhere(call, session string) string {
	relative, err := filepath.Rel(session, call)
	switch {
	case call == "" || relative == ".":
		return ""
	case err != nil || strings.HasPrefix(relative, "../..") || relative == "..":
		return paint.Line(call)
	case strings.HasPrefix(relative, "../"):
		return paint.Line(relative)
	default:
		return paint.Line("./" + relative)
	}
}

func (l Layout) arguments(content model.Content) scroll.Text {
	shortLabel := func(field model.Field) string { return paint.Line(field.Label[:min(len(field.Label), shortBytes)]) }
	shown := content.Command != "" || content.Text != "" || content.File != nil || content.Subject == content.Description
	column := 0
	for _, field := range content.Fields {
		column = l.widen(column, shortLabel(field))
		shown = shown || field.Value == content.Subject
	}
	var text scroll.Text
	if !shown {
		text = l.Item("", content.Subject, l.Accent)
	}
	for _, field := range content.Fields {
		label, fits := l.label(shortLabel(field), column)
		if !fits {
			text = append(text, l.Item("", field.Label, l.Muted)...)
		}
		text = append(text, l.Item(label, cmp.Or(field.Value, `""`), "")...)
	}
	return text
}

// PayloadText returns what the agent sent as text for [Layout.Payload].
func PayloadText(payload []byte) string {
	var indented bytes.Buffer
	if len(payload) <= maxIndented && json.Indent(&indented, payload, "", "  ") == nil {
		return indented.String()
	}
	return string(payload)
}

// Payload lays out what the agent sent, for "Show details".
func (l Layout) Payload(payload string) scroll.Text {
	if payload == "" {
		return l.Parts(l.Item("", "No payload was kept.", l.Muted))
	}
	return l.Parts(l.Item("", payload, ""))
}
