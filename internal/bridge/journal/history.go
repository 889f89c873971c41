package journal

import (
	"context"
	"database/sql"
	"iter"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// History is read a page at a time, and no transaction is open between pages. One
// that a slow reader kept open would stop the write-ahead log from being emptied.
const (
	pageRecords = 500
	pageBytes   = 1 << 20
)

// readFunc runs a query. If that meets damage, it may run it again on a copy of what can be read.
type readFunc func(query func(executor) error) error

// history yields the records that match when it starts, oldest first. An error is the last thing yielded.
func history(ctx context.Context, filter model.HistoryFilter, read readFunc) iter.Seq2[model.Record, error] {
	return func(yield func(model.Record, error) bool) {
		p := newPager(filter)
		err := read(p.findRange)
		for err == nil && p.after < p.last {
			var page []model.Record
			if err = ctx.Err(); err != nil {
				break
			}
			err = read(func(db executor) (err error) {
				page, err = p.next(db)
				return err
			})
			for _, record := range page {
				if !yield(record, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(model.Record{}, describe("read history", err))
		}
	}
}

type pager struct {
	filter model.HistoryFilter
	where  string
	args   []any
	// The records left to read have a seq above after, and up to last.
	after, last int64
}

func newPager(filter model.HistoryFilter) *pager {
	p := &pager{filter: filter, where: "TRUE"}
	if filter.Session != "" {
		p.where += " AND instr(session, ?) = 1"
		p.args = append(p.args, filter.Session)
	}
	if len(filter.Outcomes) > 0 {
		p.where += " AND outcome IN (?" + strings.Repeat(", ?", len(filter.Outcomes)-1) + ")"
		for _, outcome := range filter.Outcomes {
			p.args = append(p.args, outcome)
		}
	}
	if !filter.Since.IsZero() {
		p.where += " AND +unix_ms >= ?" // the + keeps SQLite from using the time index, and sorting again for each page
		p.args = append(p.args, filter.Since.UnixMilli())
	}
	if filter.ToolUseID != "" {
		p.where += " AND tool_use_id = ?"
		p.args = append(p.args, filter.ToolUseID)
	}
	if filter.WithoutRules {
		p.where += " AND NOT " + byRule
	}
	return p
}

func (p *pager) findRange(db executor) error {
	if err := queryRow(db, "SELECT coalesce(max(seq), 0) FROM records").Scan(&p.last); err != nil || p.filter.Last <= 0 {
		return err
	}
	query := "SELECT seq FROM records WHERE " + p.where + " AND seq <= ? ORDER BY seq DESC LIMIT 1 OFFSET ?"
	return optional(queryRow(db, query, append(p.args, p.last, p.filter.Last)...).Scan(&p.after))
}

// next returns a page. If it fails, the same page can be tried again.
func (p *pager) next(db executor) ([]model.Record, error) {
	input := "NULL"
	if p.filter.Full {
		input = "(SELECT CAST(content AS BLOB) FROM details WHERE details.request = records.request)"
	}
	var page []model.Record
	reached, size := p.last, 0
	err := eachRow(db, func(rows *sql.Rows) error {
		var seq int64
		var text, content blob
		var record model.Record
		err := rows.Scan(&seq, &text, &content)
		if err == nil {
			err = decode(text, &record)
		}
		if err == nil && content != nil {
			err = decode(content, &record.Input)
		}
		page, size = append(page, record), size+len(text)+len(content)
		if err == nil && (len(page) == pageRecords || size >= pageBytes) {
			reached, err = seq, errEnough
		}
		return err
	}, "SELECT seq, CAST(record AS BLOB), "+input+" FROM records WHERE "+p.where+" AND seq > ? AND seq <= ? ORDER BY seq", append(p.args, p.after, p.last)...)
	if err != nil {
		return nil, err
	}
	p.after = reached
	releaseMemory(size)
	return page, nil
}
