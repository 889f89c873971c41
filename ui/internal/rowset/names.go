package rowset

import (
	"cmp"

	"github.com/agenttui/agenttui/model"
)

// idTail is how much of an id tells sessions of one name apart. Ids that are made from the
// time differ at the end, not at the start.
const idTail = 4

// name is something that sessions can have in common: a project, or one branch of it.
type name struct {
	machine, title, branch string
	withBranch             bool
}

func namesOf(row *Row) (project, branch name) {
	project = name{machine: row.Machine, title: row.Title}
	return project, name{row.Machine, row.Title, cmp.Or(row.Branch, row.Worktree), true}
}

func (s *Set) count(row *Row, change int) {
	s.totals[row.Section] += change
	if !row.listed() {
		return
	}
	project, branch := namesOf(row)
	for _, shared := range [...]name{project, branch} {
		if s.names[shared] += change; s.names[shared] == 0 {
			delete(s.names, shared)
		}
	}
}

func (r *Row) listed() bool { return r.Section != History && r.Section != model.SectionQuarantine }

// Qualifier returns what to add to a session's title so that no other reads the
// same: nothing, its branch, or the end of its id.
func (s *Set) Qualifier(row *Row) string {
	project, branch := namesOf(row)
	switch {
	case !row.listed() || s.names[project] < 2:
		return ""
	case s.names[branch] < 2 && branch.branch != "":
		return "/" + branch.branch
	default:
		id := []rune(string(row.ID))
		return "#" + string(id[max(len(id)-idTail, 0):])
	}
}
