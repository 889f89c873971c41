package alert

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestALinkLeadsToWhatTheAlertNames(t *testing.T) {
	t.Parallel()
	const page = "https://desk.example/agents/"
	alertsOf := func(rows ...model.Session) (alerts []pendingAlert) {
		for _, session := range rows {
			alerts = append(alerts, pendingAlert{session: session, requests: session.Requests})
		}
		return alerts
	}
	asking, warned := row("api", model.StateApproval, "r1"), row("api", model.StateApproval, "r1", "r2")
	warned.Requests[1].Warnings = model.NewWarnings("destroys infrastructure")
	for name, c := range map[string]struct {
		alerts  []pendingAlert
		page    string
		request model.RequestID
		link    string
	}{
		"a request":              {alertsOf(asking), page, "r1", page + "#request=r1"},
		"the one with a warning": {alertsOf(warned), page, "r2", page + "#request=r2"},
		"no request":             {alertsOf(row("a&request=r1 #é", model.StateDone)), page, "", page + "#session=claude%3Aa%26request%3Dr1+%23%C3%A9"},
		"several sessions":       {alertsOf(asking, row("web", model.StateApproval, "r3")), page, "", page},
		"no page":                {alertsOf(asking), "", "r1", ""},
		"a page with a fragment": {alertsOf(asking), page + "#code=hush", "r1", page + "#request=r1"},
	} {
		if got := linked(compose(c.alerts)[0].Alert, c.page); got.Request != c.request || got.Link != c.link {
			t.Errorf("%s: got request %q and link %q", name, got.Request, got.Link)
		}
	}
}

func TestTheCommandGetsTheRequestAndTheLink(t *testing.T) {
	t.Parallel()
	dir, _ := notify(t, `cat >stdin; echo "$AGENTTUI_ALERT_REQUEST $AGENTTUI_ALERT_LINK" >env`, row("api", model.StateApproval, "r1"))
	if got := awaitLine(t, filepath.Join(dir, "env")); got != "r1 https://desk.example/#request=r1" {
		t.Errorf("environment: %q", got)
	}
	if got := awaitLine(t, filepath.Join(dir, "stdin")); !strings.HasSuffix(got, `"request":"r1","link":"https://desk.example/#request=r1"}`) {
		t.Errorf("stdin: %s", got)
	}
}
