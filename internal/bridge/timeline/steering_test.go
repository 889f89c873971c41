package timeline_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestOfSteeringOnlyAnUndeliveredMessageIsNews(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt().allowed("ls").ends(model.Interrupted, model.ActorUser, "first").allowed("pwd")
	r.ends(model.Undelivered, model.ActorUser, "one").ends(model.Undelivered, model.ActorUser, "two").ends(model.Ended, model.ActorScript, "make").end()
	want := []string{"ended: make", "undelivered: two", "undelivered: one", "allowed_by_rule: pwd", "interrupted: first", "allowed_by_rule: ls"}
	r.want(want...).wantUnseen(2).restart().want(want...).wantUnseen(2)

	r.mutedFolder = "/src/billing"
	r.FollowMutes()
	r.wantUnseen(2)
}
