package roster

import (
	"cmp"

	"github.com/agenttui/agenttui/model"
)

// idTail is how much of an id tells sessions of one name apart. Ids that are made from the
// time differ at the end, not at the start.
const idTail = 4

// name is something that sessions can have in common: a project, or one branch of it.
type name struct {
	host, title, branch string
	withBranch          bool
}

func namesOf(row *Row) (project, branch name) {
	project = name{host: row.Host, title: row.Title}
	return project, name{row.Host, row.Title, cmp.Or(row.Branch, row.Worktree), true}
}

func (r *Roster) count(row *Row, change int) {
	r.totals[row.Section] += change
	if !row.listed() {
		return
	}
	project, branch := namesOf(row)
	for _, shared := range [...]name{project, branch} {
		if r.names[shared] += change; r.names[shared] == 0 {
			delete(r.names, shared)
		}
	}
}

func (r *Row) listed() bool { return r.Section != History && r.Section != model.SectionQuarantine }

// Qualifier returns what to add to a session's title so that no other reads the
// same: nothing, its branch, or the end of its id.
func (r *Roster) Qualifier(row *Row) string {
	project, branch := namesOf(row)
	switch {
	case !row.listed() || r.names[project] < 2:
		return ""
	case r.names[branch] < 2 && branch.branch != "":
		return "/" + branch.branch
	default:
		id := []rune(string(row.ID))
		return "#" + string(id[max(len(id)-idTail, 0):])
	}
}
