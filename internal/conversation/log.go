package conversation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// A log keeps no more than fits in one page.
const (
	maxLogItems = 200
	maxLogBytes = 128 << 10
	// shortLogItems is enough for the calls that are under way to get their results.
	shortLogItems = 16
)

// Log is the end of a conversation as hooks told it, in bounded memory. The
// zero value is ready. It does no I/O, and is not safe for concurrent use.
type Log struct {
	// name tells this log's cursors from those of any other, as after a restart.
	name    string
	entries []logEntry
	bytes   int
	// revision counts the changes, and dropped is the newest one that went with an entry that no longer fits.
	revision, dropped int
	activity          activity
	tasks             taskList
}

type logEntry struct {
	model.Item
	// subagent is the one that acted, and fingerprint ties a call with no id to its end.
	subagent, fingerprint string
	// revision is the entry's last change.
	revision int
}

func (l *Log) append(entry logEntry) {
	if l.name == "" {
		l.name = fmt.Sprintf("log%x", rand.Uint64())
	}
	l.revision++
	entry.ID, entry.revision = model.ItemID("log."+strconv.Itoa(l.revision)), l.revision
	l.entries, l.bytes = append(l.entries, entry), l.bytes+len(entry.Text)
	l.keep(maxLogItems)
}

// Shorten lets go of all but the latest items, for a session whose transcript has the rest.
func (l *Log) Shorten() { l.keep(shortLogItems) }

func (l *Log) keep(items int) {
	for len(l.entries) > items || l.bytes > maxLogBytes {
		l.bytes, l.dropped = l.bytes-len(l.entries[0].Text), max(l.dropped, l.entries[0].revision)
		l.entries = slices.Delete(l.entries, 0, 1)
	}
}

// setResult replaces the entry's call, since pages that were handed out share the old one.
func (l *Log) setResult(entry *logEntry, result model.Result, output string) {
	call := *entry.Tool
	call.Result, call.Output = result, output
	l.revision++
	entry.Tool, entry.revision = &call, l.revision
}

// Page returns one page. A cursor that is not its own gives the newest page, with Reset.
func (l *Log) Page(query model.ConversationQuery) model.Conversation {
	page := model.Conversation{
		Items: []model.Item{}, Newer: model.Cursor(l.name + "." + strconv.Itoa(l.revision)),
		Note: "Hooks do not pass on what tools printed.",
	}
	if l.dropped > 0 {
		page.Note += " The start of the conversation is no longer kept."
	}
	digits, isOwn := strings.CutPrefix(string(query.After), l.name+".")
	since, err := strconv.Atoi(digits)
	if !isOwn || err != nil || since < l.dropped || since > l.revision || query.Before != "" {
		since, page.Reset = 0, query.Before != "" || query.After != ""
	}
	for _, entry := range l.entries {
		if entry.revision > since && entry.subagent == query.Subagent {
			page.Items = append(page.Items, entry.Item)
		}
	}
	return page
}

// Summary returns what the log comes to. The caller may keep it.
func (l *Log) Summary() Summary {
	summary := l.activity.summary()
	summary.Tasks = l.tasks.list()
	return summary
}

// SetTasks replaces the agent's task list.
func (l *Log) SetTasks(list []model.Task) {
	l.tasks.apply(agent.TaskChange{Action: agent.ReplaceTasks, List: list}, "")
}
