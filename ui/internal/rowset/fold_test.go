package rowset_test

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// anyRow is a function, since parallel tests that share a generator race on its label.
func anyRow() *rapid.Generator[*rowset.Row] { return rapid.Custom(drawRow) }

func drawRow(t *rapid.T) *rowset.Row {
	id := rapid.SampledFrom([]string{"api-1", "api-2", "api-3", "web-1", "web-2"}).Draw(t, "id")
	session := model.Session{
		ID: model.SessionID(id), Title: id, State: model.StateApproval, Section: model.SectionAttention,
		Since: time.Unix(rapid.Int64Range(0, 3).Draw(t, "since"), 0),
	}
	for _, kind := range rapid.SliceOfN(rapid.SampledFrom([]string{"vet", "vet", "vet", "test", "", "warned", "blocked"}), 1, 2).Draw(t, "requests") {
		request := model.Request{Digest: kind, Answerable: kind != "blocked"}
		if kind == "warned" {
			request.Warnings = model.NewWarnings("deletes files")
		}
		session.Requests = append(session.Requests, request)
	}
	return rowset.FromSession(rapid.SampledFrom([]string{"", "", "build"}).Draw(t, "machine"), session)
}

// asks names what a row could fold by, or is empty.
func asks(row *rowset.Row) string {
	first := row.Requests[0].Digest
	if first != "vet" && first != "test" || row.Requests[len(row.Requests)-1].Digest != first {
		return ""
	}
	return row.Machine + ":" + first
}

func TestEveryMatchingRowIsOnOneLineWhateverHappens(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		set, rows := rowset.New(), map[rowset.ID]*rowset.Row{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				for _, row := range rapid.SliceOfN(anyRow(), 1, 4).Draw(t, "rows") {
					rows[row.Ref()] = row
					set.Put(row)
				}
			},
			"remove": func(t *rapid.T) {
				id := anyRow().Draw(t, "row").Ref()
				delete(rows, id)
				set.Remove(id)
			},
			"filter": func(t *rapid.T) { set.Filter(rapid.SampledFrom([]string{"", "api", "web"}).Draw(t, "query")) },
			"toggle": func(t *rapid.T) {
				if row := set.Find(anyRow().Draw(t, "row").Ref()); row != nil && row.Alike() != nil {
					row.Alike().Toggle()
				}
			},
			"": func(t *rapid.T) {
				matching := slices.DeleteFunc(slices.SortedFunc(maps.Values(rows), rowset.Compare), func(row *rowset.Row) bool {
					return !strings.Contains(row.Title, set.Query())
				})
				checkLines(t, set, matching)
				checkFolds(t, matching)
			},
		})
	})
}

func checkLines(t *rapid.T, set *rowset.Set, matching []*rowset.Row) {
	var listed []*rowset.Row
	lines := set.Shown(model.SectionAttention)
	for i, line := range lines {
		for _, row := range line.OnLine() {
			if at, shown := set.Index(row); at != i || !shown {
				t.Fatalf("%s is on line %d, but its index is %d, %v", row.ID, i, at, shown)
			}
			listed = append(listed, row)
		}
	}
	if slices.SortFunc(listed, rowset.Compare); !slices.Equal(listed, matching) || !slices.IsSortedFunc(lines, rowset.Compare) {
		t.Fatalf("%d lines list %d rows, of %d that match, or are out of order", len(lines), len(listed), len(matching))
	}
}

func checkFolds(t *rapid.T, matching []*rowset.Row) {
	for _, row := range matching {
		alike := slices.DeleteFunc(slices.Clone(matching), func(other *rowset.Row) bool { return asks(row) == "" || asks(other) != asks(row) })
		requests := 0
		for _, other := range alike {
			requests += len(other.Requests)
		}
		fold := row.Alike()
		if (fold != nil) != (len(alike) > 1) || fold != nil && (!slices.Equal(fold.Rows(), alike) || fold.Requests() != requests) {
			t.Fatalf("%s has %d rows like it, with %d requests, but its fold is %+v", row.ID, len(alike), requests, fold)
		}
	}
}
