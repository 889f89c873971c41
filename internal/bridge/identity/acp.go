package identity

import (
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// RowOfACP returns the key of the row for one of an ACP agent's sessions. Such an agent
// may count its ids from one, so an id that another process has is set apart by the pid.
func (o *Owners) RowOfACP(p *Process, key model.SessionKey) model.SessionKey {
	apart := model.SessionKey{Agent: key.Agent, ID: key.ID + pidSuffix(p.Process)}
	if owner, alive := o.board.Owner(apart); alive && owner.Process == p.Process {
		return apart
	}
	if owner, alive := o.board.Owner(key); alive && owner.Process != p.Process {
		return apart
	}
	return key
}

// ACPSessionID undoes [Owners.RowOfACP].
func ACPSessionID(owner model.Process, row model.SessionKey) model.SessionID {
	return model.SessionID(strings.TrimSuffix(string(row.ID), string(pidSuffix(owner))))
}

func pidSuffix(process model.Process) model.SessionID {
	return model.SessionID("~" + strconv.Itoa(process.PID))
}
