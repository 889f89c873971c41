package journal_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

func TestAnEarlierReleaseFindsNoTicketOfAnEditedRequest(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	edited := record("r1", model.Approved)
	edited.EditedCommand = "make test"
	requests := map[string]model.RequestID{"before": "r1", "after": "r1", "plain": "r2"}
	stage := func(token string) { j.StageTicket(token, journal.Ticket{Request: requests[token]}) }
	stage("before")
	stage("plain")
	j.StageDetail(command("r1"))
	must(t, <-j.StageDecision(edited))
	stage("after")
	must(t, approve(j, "r2"))

	for token, id := range requests {
		ticket, err := j.Ticket(token)
		must(t, err)
		if found := selectOne[bool](t, path, "SELECT EXISTS (SELECT 1 FROM tickets WHERE token = ?)", token); ticket.Request != id || found != (token == "plain") {
			t.Errorf("%s is a ticket for %q, and an earlier release finds it: %t", token, ticket.Request, found)
		}
	}
}
