package model

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"
)

const (
	maxPathLength   = 4096
	maxTrackedCalls = MaxOpenRequests
	maxRemembered   = 16
)

// entry is everything that the board knows about a session. Its JSON is a
// stored format: add fields freely, and rename none.
type entry struct {
	Key   SessionKey `json:"key"`
	Owner Owner      `json:"owner"`
	// Unlisted hides a session that is known but has yet to report.
	Unlisted bool `json:"unlisted,omitempty"`
	// Reports says that the session sends events, and is not only seen in files.
	Reports  bool     `json:"reports,omitempty"`
	Facts    Facts    `json:"facts"`
	Pane     *Pane    `json:"pane,omitempty"`
	Detached bool     `json:"detached,omitempty"`
	Attach   []string `json:"attach,omitempty"`

	// Phase is idle, working, done or failed: the state when nothing is asked.
	Phase      State  `json:"phase"`
	Message    string `json:"message,omitempty"`
	Background bool   `json:"background,omitempty"`
	// Failed says that the last turn ended in an error, even once that has been seen.
	Failed bool  `json:"failed,omitempty"`
	Rest   *rest `json:"rest,omitempty"`
	// Compacting is when a compaction between turns began, while it lasts.
	Compacting time.Time `json:"compacting,omitzero"`
	// ToolFolder is where the last tool ran that did not run in the session's folder.
	ToolFolder string `json:"tool_folder,omitempty"`
	// FolderIsGuess says that only a request has named the session's folder.
	FolderIsGuess bool `json:"folder_is_guess,omitempty"`
	// Active and TurnEnded are what a late event is measured against.
	Active    time.Time `json:"active,omitzero"`
	TurnEnded time.Time `json:"turn_ended,omitzero"`
	Calls     []call    `json:"calls,omitempty"`
	Registry  registry  `json:"registry,omitzero"`
	// Blocked is a permission prompt in the pane that we have no request for.
	Blocked  *block   `json:"blocked,omitempty"`
	AutoMode autoMode `json:"auto_mode,omitzero"`
	// transcribedCalls are the last calls in the transcript. They are not saved.
	transcribedCalls []call
	// moved says that nothing has been heard of its new owner yet. It is not saved.
	moved bool

	Open  []*openRequest  `json:"open,omitempty"`
	Ended []*endedRequest `json:"ended,omitempty"`
	// Recheck is when to see whether the agent took our last decision.
	Recheck time.Time `json:"recheck,omitzero"`

	Died time.Time `json:"died,omitzero"`
	// Left says that it ended in good order, and only quarantine keeps its row.
	Left       bool        `json:"left,omitempty"`
	Quarantine *quarantine `json:"quarantine,omitempty"`
	Refusal    *refused    `json:"refusal,omitempty"`

	Shown State     `json:"shown"`
	Since time.Time `json:"since"`
	Heard time.Time `json:"heard"`
}

// call is a tool call that has started and not ended.
type call struct {
	Call
	Subagent string `json:"subagent,omitempty"`
	// Claimed says that a request has been tied to it.
	Claimed bool `json:"claimed,omitempty"`
	// ForPrompt says that its summary, and Cwd, complete the permission prompt with its fingerprint.
	ForPrompt bool   `json:"for_prompt,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
}

// registry is the last status that the agent's own registry gave.
type registry struct {
	Status Status    `json:"status"`
	At     time.Time `json:"at"`
}

type block struct {
	Text string    `json:"text,omitempty"`
	At   time.Time `json:"at"`
}

func (e *entry) dead() bool { return !e.Died.IsZero() }

// midTurn is about the session's owner.
func (e *entry) midTurn() bool {
	return e.Phase == StateWorking || e.Blocked != nil ||
		slices.ContainsFunc(e.Open, func(r *openRequest) bool { return r.holdsAgent() && r.isOwners() }) ||
		slices.ContainsFunc(e.Ended, func(r *endedRequest) bool { return r.StillAsked && r.isOwners() })
}

func (e *entry) deathNotice() string {
	return fmt.Sprintf("its process (%s, pid %d) died in mid-turn", e.Owner.Program, e.Owner.Process.PID)
}

// stillAsked returns the oldest ended request whose permission prompt is still up.
func (e *entry) stillAsked() *endedRequest {
	for _, r := range e.Ended {
		if r.StillAsked {
			return r
		}
	}
	return nil
}

func (e *entry) lastEnded() *endedRequest {
	if len(e.Ended) == 0 {
		return nil
	}
	return e.Ended[len(e.Ended)-1]
}

// foremost returns the most urgent open request, and the oldest of those. An
// async one gives way to anything that the agent waits for.
func (e *entry) foremost() *openRequest {
	shown := e.shownRequests()
	if len(shown) == 0 {
		return nil
	}
	first := slices.MinFunc(shown, func(a, b *openRequest) int { return cmp.Compare(a.rank(), b.rank()) })
	if first.Async && (e.Blocked != nil || e.stillAsked() != nil) {
		return nil
	}
	return first
}

func (e *entry) state() State {
	request := e.foremost()
	switch {
	case e.Quarantine != nil:
		return StateQuarantined
	case e.dead():
		return StateOrphan
	case request != nil && request.state() != StateOrphan:
		return request.state()
	case e.Blocked != nil || e.stillAsked() != nil:
		return StateWaiting
	case request != nil:
		return StateOrphan
	case e.AutoMode.keepsBlocking():
		return StateBlocked
	default:
		return e.Phase
	}
}

func (e *entry) row() Session {
	shown := e.shownRequests()
	row := Session{
		ID:            e.Key.ID,
		Agent:         e.Key.Agent,
		Section:       e.Shown.Section(),
		State:         e.Shown,
		Title:         e.title(),
		Summary:       e.activity(),
		Cwd:           e.Facts.Cwd,
		Branch:        e.Facts.Branch,
		PID:           e.Owner.Process.PID,
		Pane:          e.Pane,
		Requests:      make([]Request, len(shown)),
		Worktree:      e.Facts.Worktree,
		Topic:         e.topic(),
		Message:       e.Message,
		Mode:          e.Facts.Mode,
		ContextTokens: e.Facts.ContextTokens,
		Program:       e.Owner.Program,
		Alive:         !e.dead(),
		Detached:      e.Detached,
		Attach:        e.Attach,
		Hookless:      !e.Reports && e.Registry.Status != "",
		Refused:       e.Refusal != nil,
		Since:         e.since(),
		Heard:         e.Heard,
	}
	for i, r := range shown {
		row.Requests[i] = r.view()
	}
	e.explain(&row)
	return row
}

// explain fills in the request or the reason that is behind the row's state.
func (e *entry) explain(row *Session) {
	switch request, inPane := e.foremost(), e.stillAsked(); {
	case e.Quarantine != nil:
		row.Reason, row.Summary, row.Last = e.Quarantine.Reason, e.Quarantine.Summary, e.Quarantine.Request
		return
	case request != nil:
		row.Summary, row.Since = request.Summary, row.Requests[0].Opened
		if e.Shown == StateOrphan {
			row.Reason = request.askerNotice()
		}
	case inPane != nil:
		last := inPane.view()
		row.Summary, row.Since, row.Last = last.Summary, last.Opened, &last
	}
	switch {
	case e.dead():
		row.Reason = e.deathNotice()
	case e.Shown != StateOrphan && e.Shown != StateFailed && e.Shown != StateWaiting: // an alert would give this as their cause
		row.Reason = e.AutoMode.notice()
	}
}

func (e *entry) title() string {
	if e.Facts.Project == "" && e.Facts.Cwd != "" {
		return headline(path.Base(e.Facts.Cwd))
	}
	return cmp.Or(e.Facts.Project, e.Owner.Program, string(e.Key.Agent))
}

func (e *entry) topic() string { return cmp.Or(e.Facts.Name, e.Facts.AutoName, e.Facts.LastPrompt) }

// activity is the summary of a session that has no request to show.
func (e *entry) activity() string {
	switch blocked := e.AutoMode.latest(); {
	case e.Blocked != nil:
		return cmp.Or(e.Blocked.Text, "Waiting for an answer in its pane")
	case blocked != nil && !blocked.Past && (len(e.Calls) == 0 || e.Shown == StateBlocked):
		return blocked.headline()
	case e.Phase == StateDone:
		return labelled("Done", opening("Done", e.Message))
	case e.Phase == StateFailed:
		return labelled("Failed", headline(e.Message))
	case e.Phase == StateIdle:
		return cmp.Or(e.topic(), "Idle")
	case len(e.Calls) > 0:
		return e.Calls[len(e.Calls)-1].Summary
	case e.Background:
		return "Subagents at work"
	default:
		return cmp.Or(e.topic(), "Working")
	}
}

func labelled(label, text string) string {
	if text == "" {
		return label
	}
	return label + ": " + text
}

func (e *entry) setMessage(text string) {
	if IsEnvelope(text) {
		text = ""
	}
	e.Message = clipMiddle(text, maxMessageLength)
}

func (e *entry) learn(facts Facts) {
	known := &e.Facts
	if cwd := clip(facts.Cwd, maxPathLength); cwd != "" && cwd != known.Cwd {
		known.Cwd, known.Project, known.Branch, known.Worktree = cwd, "", "", ""
	}
	known.Transcript = cmp.Or(clip(facts.Transcript, maxPathLength), known.Transcript)
	known.ContextTokens = max(0, cmp.Or(facts.ContextTokens, known.ContextTokens))
	known.Project = cmp.Or(headline(facts.Project), known.Project)
	known.Branch = cmp.Or(headline(facts.Branch), known.Branch)
	known.Worktree = cmp.Or(headline(facts.Worktree), known.Worktree)
	known.Mode = cmp.Or(headline(facts.Mode), known.Mode)
	known.Name = cmp.Or(headline(facts.Name), known.Name)
	known.AutoName = cmp.Or(headline(facts.AutoName), known.AutoName)
	known.LastPrompt = cmp.Or(plainHeadline(facts.LastPrompt), known.LastPrompt)
}

// forgetTurn drops all that was in progress, open requests apart.
func (e *entry) forgetTurn() {
	e.Calls, e.Blocked, e.Background, e.Recheck = nil, nil, false, time.Time{}
	e.AutoMode.movePastAll()
	e.finishWhere((*endedRequest).isOwners)
}

// forgetThread drops the calls of one subagent, or with no id of the main thread.
func (e *entry) forgetThread(subagent string) {
	e.Calls = slices.DeleteFunc(e.Calls, func(c call) bool { return c.Subagent == subagent })
	e.finishWhere(func(r *endedRequest) bool { return r.isOwners() && r.Subagent.ID == subagent })
}

func (e *entry) finishWhere(matches func(*endedRequest) bool) {
	for _, r := range e.Ended {
		if matches(r) {
			r.finish()
		}
	}
}
