package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/bridge/journal/rawfile"
	"github.com/agenttui/agenttui/model"
)

// tally counts the rows that were kept.
type tally map[table]int

// columnsWithID is for the tables whose row ids must be kept, since pruning goes by their order.
var columnsWithID = map[table]string{
	detailsTable: "(request, content, payload, rowid)",
	reviewsTable: "(request, diff, diff_note, warnings, rowid)",
}

// salvage copies every row that can be read from a journal's files to an empty database.
func salvage(ctx context.Context, from openFiles, to *sql.DB) (tally, error) {
	kept := tally{}
	return kept, transact(to, func(tx executor) error {
		if err := createTables(tx, baseTables+extraTables); err != nil {
			return err
		}
		inserts := map[table]*sql.Stmt{} // they are closed with the transaction
		for row := range rawfile.Rows(from.main, from.log) {
			name := tableOf(row)
			if name == "" {
				continue
			}
			columns, keepsID := columnsWithID[name]
			if keepsID {
				row.Values = append(row.Values, row.ID)
			} else if row.Values[0] == nil { // an INTEGER PRIMARY KEY is stored as the row's id
				row.Values[0] = row.ID
			}
			if inserts[name] == nil {
				insert, err := tx.PrepareContext(ctx, "INSERT OR IGNORE INTO "+string(name)+columns+" VALUES (?"+strings.Repeat(", ?", len(row.Values)-1)+")") //nolint:sqlclosecheck // see above
				if err != nil {
					return err
				}
				inserts[name] = insert
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			result, err := inserts[name].ExecContext(context.WithoutCancel(ctx), row.Values...)
			if err != nil {
				return err
			}
			added, _ := result.RowsAffected() // SQLite always knows
			kept[name] += int(added)
		}
		return nil
	})
}

// tableOf tells a row's table from its values. It returns nothing for an entry
// of an index, and for a row whose JSON is damaged.
func tableOf(row rawfile.Row) table {
	if row.InIndex {
		if row.Types == "ttt" {
			return ticketsTable
		}
		return ""
	}
	switch {
	case row.Types == "ntitttt" && decodes[model.Record](row.Values[6]):
		return recordsTable
	case row.Types == "ttb" && isSession(row):
		return sessionsTable
	case slices.Contains([]string{"ttb", "ttn", "tbb"}, row.Types) && decodes[model.Content](row.Values[1]):
		return detailsTable
	case row.Types == "nb" && decodes[json.RawMessage](row.Values[1]):
		return bindingsTable
	case row.Types == "tttt" && decodes[[]string](row.Values[3]):
		return reviewsTable
	case row.Types == "tttib" && decodes[json.RawMessage](row.Values[4]):
		return itemsTable
	default:
		return ""
	}
}

// decodes must be as strict as the reads are, or they would find the new file damaged too.
func decodes[T any](value any) bool { return decode(bytesOf(value), new(T)) == nil }

// isSession tells a session from a detail, which has the same types: its JSON repeats its key.
func isSession(row rawfile.Row) bool {
	var saved struct {
		Key model.SessionKey `json:"key"`
	}
	return json.Unmarshal(bytesOf(row.Values[2]), &saved) == nil &&
		row.Values[0] == string(saved.Key.Agent) && row.Values[1] == string(saved.Key.ID)
}

func bytesOf(value any) []byte {
	var b blob
	_ = b.Scan(value) // it takes any value
	return b
}
