package model

// sessionFacts returns an event's facts without those that are only about its tool
// call. A request can be for any folder, and an event that we do not know about anything.
// A shell that has changed its folder goes on reporting the new one, in later events of
// every kind, though the session has not moved.
func (e *entry) sessionFacts(event Event) Facts {
	facts, known := event.Facts, e.Facts
	if facts.Cwd != "" && (known.Cwd == "" || e.FolderIsGuess && event.Kind != EventAsk) {
		e.FolderIsGuess = event.Kind == EventAsk
		return facts
	}
	if facts.Cwd == "" || facts.Cwd == known.Cwd {
		return facts
	}
	sameProject := facts.Project != "" && headline(facts.Project) == known.Project
	sameTree := sameProject && headline(facts.Worktree) == known.Worktree
	switch event.Kind {
	case EventStart:
		return facts
	case EventAsk, EventWaiting, EventInfo, EventSubagentDone:
	case EventToolStart, EventToolEnd:
		if sameProject && !sameTree {
			return facts // a tool has taken the session into a worktree, or out of one
		}
		e.ToolFolder = clip(facts.Cwd, maxPathLength)
	default:
		if facts.Cwd != e.ToolFolder {
			return facts
		}
	}
	facts.Cwd, facts.Project, facts.Worktree = "", "", ""
	if !sameTree {
		facts.Branch = ""
	}
	return facts
}
