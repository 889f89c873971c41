package quarantine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/quarantine"
)

func TestTheSelectionStaysInPlaceAndNothingIsDecided(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, quarantine.New).WantText("Quarantine is empty")
	var rows []model.Session
	for i, title := range []string{"new", "middle", "old"} {
		rows = append(rows, screentest.Session(title, model.StateQuarantined, "", r.Now.Add(-time.Duration(i)*time.Hour)))
	}
	rows[2].Refused = true
	r.Put(rows...).Press("j").WantText("Folder   /src/middle").WantOff("a", "Nothing in quarantine").Press("X")
	if purges := r.Bridge.Count("middle/purge"); purges != 1 {
		t.Errorf("%d purges of the selected row", purges)
	}
	r.Update(model.Update{Removed: []model.SessionKey{rows[1].Key()}}).WantText("Folder   /src/old").WantOff("u", "can only be purged")
}

func TestARowKeepsItsReasonBesideALongSummary(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, quarantine.New)
	r.Room.Width, r.Room.Height = 80, 22
	row := screentest.Session("legacy", model.StateQuarantined, "Bash: "+strings.Repeat("make ", 40), r.Now)
	row.Reason = "quarantined by the user"
	r.Put(row).WantText("legacy  Bash: make", "… · quarantined by the user", "╭")
}
