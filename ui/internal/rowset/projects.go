package rowset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Grouping is the part of a [Set] that keeps each project's sessions together.
type Grouping interface {
	Group(on bool)
	Grouped() bool
	ByUrgency(model.Section) []*Row
	Projects(model.Section) int
}

// Project is what rows are grouped by. A worktree has the name of its repository.
type Project struct{ Machine, Name string }

// ProjectOf returns a row's project, whatever its session has been named.
func ProjectOf(row *Row) Project { return Project{row.Machine, cmp.Or(row.Project, row.Title)} }

// groups is one section's lines while they are grouped.
type groups struct {
	lines []*Row
	// sizes counts the lines of each project.
	sizes map[Project]int
}

func compareByProject(a, b *Row) int {
	if p, q := ProjectOf(a), ProjectOf(b); p != q {
		return cmp.Or(cmp.Compare(p.Machine, q.Machine), cmp.Compare(strings.ToLower(p.Name), strings.ToLower(q.Name)), cmp.Compare(p.Name, q.Name))
	}
	return Compare(a, b)
}

// Group orders each section of live sessions by project, or by urgency alone again. No fold then spans two projects.
func (s *Set) Group(on bool) {
	if s.grouped = nil; on {
		s.grouped = map[model.Section]*groups{}
	}
	s.Filter(s.query)
}

// Grouped reports what [Set.Group] was last given.
func (s *Set) Grouped() bool { return s.grouped != nil }

// ByUrgency is [Set.Shown] in the order that it has when not grouped.
func (s *Set) ByUrgency(section model.Section) []*Row { return s.shown[section] }

// Projects counts the groups that a section shows, which are none unless it is grouped.
func (s *Set) Projects(section model.Section) int {
	if g := s.grouped[section]; g != nil {
		return len(g.sizes)
	}
	return 0
}

func (s *Set) addToGroup(row *Row) {
	if !s.Grouped() || !row.listed() {
		return
	}
	g := s.grouped[row.Section]
	if g == nil {
		g = &groups{sizes: map[Project]int{}}
		s.grouped[row.Section] = g
	}
	at, _ := slices.BinarySearchFunc(g.lines, row, compareByProject)
	g.lines = slices.Insert(g.lines, at, row)
	g.sizes[ProjectOf(row)]++
}

// removeFromGroup is for a row that has a line.
func (s *Set) removeFromGroup(row *Row) {
	g, project := s.grouped[row.Section], ProjectOf(row)
	if g == nil {
		return
	}
	at, _ := slices.BinarySearchFunc(g.lines, row, compareByProject)
	g.lines = slices.Delete(g.lines, at, at+1)
	if g.sizes[project]--; g.sizes[project] == 0 {
		delete(g.sizes, project)
	}
}
