package claude_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/model"
)

func TestAStatusLineGivesWhatFiguresItHas(t *testing.T) {
	t.Parallel()
	fiveHours := model.PlanLimit{Agent: "claude", WindowMinutes: 300, UsedPercent: 23.5, Resets: time.Unix(1787205653, 0).UTC()}
	week := model.PlanLimit{Agent: "claude", WindowMinutes: 10080}
	for members, want := range map[string]claude.StatusLine{
		`"rate_limits":null`:             {},
		`"cost":{"total_cost_usd":0.12}`: {CostUSD: 0.12},
		`"cost":{"total_cost_usd":-1},"rate_limits":{"five_hour":{"used_percentage":null},"seven_day":{"used_percentage":"high"}}`:     {},
		`"rate_limits":{"five_hour":{"used_percentage":23.5,"resets_at":1787205653},"seven_day":{"used_percentage":0}}`:                {Limits: []model.PlanLimit{fiveHours, week}},
		`"cost":"free","rate_limits":{"five_hour":{"used_percentage":-2},"seven_day":{"used_percentage":0,"resets_at":1787205653000}}`: {Limits: []model.PlanLimit{week}},
	} {
		want.Session = model.SessionKey{Agent: "claude", ID: "s1"}
		if got, err := claude.DecodeStatusLine([]byte(`{"session_id":"s1",` + members + `}`)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", members, got, err)
		}
	}
	for _, input := range []string{"", "[]", "{}", `{"session_id":"s1"`} {
		if got, err := claude.DecodeStatusLine([]byte(input)); err == nil {
			t.Errorf("%q gives %+v", input, got)
		}
	}
}
