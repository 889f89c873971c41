package journal

import (
	"context"
	"encoding/json"
	"time"

	"github.com/agenttui/agenttui/model"
)

// byRule holds for a record that a rule decided. The actor has no column in format 1.
// An agent's text cannot match, since its quotes are escaped.
const byRule = `instr(record, '"actor":"rule"')`

// RuleDecision is what a record says of the rules that decided its request.
type RuleDecision struct {
	Time    time.Time      `json:"time"`
	Outcome model.Outcome  `json:"outcome"`
	Rules   []model.RuleID `json:"rule_ids"`
}

// Position is a place in the order in which records were written.
type Position int64

// EachRuleDecision visits what rules have decided, up to a position. It reads
// all of history, a page at a time, so that other readers get their turn.
func (j *Journal) EachRuleDecision(ctx context.Context, end Position, visit func(RuleDecision)) error {
	for end > 0 && ctx.Err() == nil {
		var before Position
		page, err := lookUpValue(ctx, j, historyPage, func(db *connection) ([]blob, error) {
			before = 0
			const pageStart = "SELECT seq FROM records WHERE seq <= ? ORDER BY seq DESC LIMIT 1 OFFSET ?"
			if err := optional(queryRow(db, pageStart, end, pageRecords).Scan(&before)); err != nil {
				return nil, err
			}
			return selectColumn[blob](db, "SELECT CAST(record AS BLOB) FROM records WHERE seq > ? AND seq <= ? AND "+byRule, before, end)
		})
		if err != nil {
			return describe("count the rules' hits", err)
		}
		for _, text := range page {
			// A damaged record is left to whoever reads history, and counts as no hit.
			if decision := (RuleDecision{}); json.Unmarshal(text, &decision) == nil {
				visit(decision)
			}
		}
		end = before
	}
	return ctx.Err()
}
