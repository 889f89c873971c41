package view

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

// screen has what is read above what is tapped. With no shown, nothing on it can be decided.
func screen(id, shown string, article g.Group, bar ...g.Node) string {
	return render(h.Div(h.ID(id), h.Class("screen"), g.If(shown != "", h.Data("shown", shown)),
		h.Article(article),
		h.Div(h.ID("bar"), h.Class("bar"), notice(), g.Group(bar))))
}

// title takes the focus when its screen comes up, so that a screen reader starts there.
func title(children ...g.Node) g.Node { return h.H1(h.TabIndex("-1"), g.Group(children)) }

// heading names a row, and what it asks or does.
func heading(row Row, state, words string) g.Node {
	about := slices.DeleteFunc([]string{string(row.Agent), row.Branch, row.Topic}, func(part string) bool { return part == "" })
	return g.Group{
		title(colour(state), g.Text(row.Name()+" "), h.Span(h.Class("state"), line(words))),
		h.P(h.Class("muted"), line(strings.Join(about, " · "))),
	}
}

func colour[T ~string](state T) g.Node { return h.Data("state", model.Line(string(state))) }

// notice is for the script to fill in. It gives a screen reader the same words elsewhere.
func notice() g.Node { return h.P(h.ID("notice"), h.Class("notice"), h.Aria("hidden", "true")) }

func warning(words string) g.Node {
	return g.Group{h.Span(h.Role("img"), h.Aria("label", "Warning:"), g.Text("⚠")), g.Text(" "), text(words)}
}

func rowWarning(words string) g.Node { return h.Span(h.Class("warns"), warning(words)) }

// troubles says which machines are out of reach, and why.
func troubles(machines []Machine) g.Node {
	return g.Map(machines, func(m Machine) g.Node {
		return g.If(!m.Live(), h.P(h.Class("trouble"), h.B(line(cmp.Or(m.Name, "This machine")+": ")), line(cmp.Or(m.Lost, "Connecting…"))))
	})
}

// textBox is for a reason or a reply. Its id names its draft.
func textBox(screenID, label string) g.Node {
	return h.Textarea(h.ID(screenID+"-text"), h.Class("words"), h.Rows("1"), h.Aria("label", label), h.Placeholder(label))
}

func buttons(others ...g.Node) g.Node {
	back := h.A(h.Class("button back"), h.Href("#"), h.Aria("label", "Back to the list"), g.Text("‹"))
	return h.Div(h.ID("buttons"), h.Class("buttons"), back, g.Group(others))
}

func button(action, whyNot string, children ...g.Node) g.Node {
	return h.Button(h.Type("button"), h.Data("action", action), g.If(whyNot != "", h.Disabled()), g.Group(children))
}
