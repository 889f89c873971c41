package rowset_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

func TestEachProjectStaysTogetherWhateverHappens(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		set, rows := rowset.New(), map[rowset.ID]*rowset.Row{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				row := anyRow().Draw(t, "row")
				row.Project = rapid.SampledFrom([]string{"", "api-1", "Shop", "shop"}).Draw(t, "project")
				rows[row.Ref()] = row
				set.Put(row)
			},
			"remove": func(t *rapid.T) {
				id := anyRow().Draw(t, "row").Ref()
				delete(rows, id)
				set.Remove(id)
			},
			"group": func(*rapid.T) { set.Group(!set.Grouped()) },
			"toggle": func(t *rapid.T) {
				if row := set.Find(anyRow().Draw(t, "row").Ref()); row != nil && row.Alike() != nil {
					row.Alike().Toggle()
				}
			},
			"": func(t *rapid.T) {
				if all := slices.SortedFunc(maps.Values(rows), rowset.Compare); set.Grouped() {
					checkGroups(t, set, all)
				} else {
					checkLines(t, set, all)
					checkFolds(t, all)
				}
			},
		})
	})
}

func checkGroups(t *rapid.T, set *rowset.Set, all []*rowset.Row) {
	var listed []*rowset.Row
	var projects []rowset.Project
	lines := set.Shown(model.SectionAttention)
	for i, line := range lines {
		project := rowset.ProjectOf(line)
		switch {
		case !slices.Contains(projects, project):
			projects = append(projects, project)
		case rowset.ProjectOf(lines[i-1]) != project || rowset.Compare(lines[i-1], line) > 0:
			t.Fatalf("line %d is apart from its project, or out of order in it", i)
		}
		for _, row := range line.OnLine() {
			if at, shown := set.Index(row); at != i || !shown || rowset.ProjectOf(row) != project {
				t.Fatalf("%s of %v is on line %d of %v, and its index is %d, %v", row.ID, rowset.ProjectOf(row), i, project, at, shown)
			}
			listed = append(listed, row)
		}
	}
	if slices.SortFunc(listed, rowset.Compare); !slices.Equal(listed, all) || set.Projects(model.SectionAttention) != len(projects) {
		t.Fatalf("%d of %d rows are listed, in %d projects that count as %d", len(listed), len(all), len(projects), set.Projects(model.SectionAttention))
	}
	if !slices.Equal(set.ByUrgency(model.SectionAttention), slices.SortedFunc(slices.Values(lines), rowset.Compare)) {
		t.Fatal("the lines by urgency are not the same lines")
	}
}
