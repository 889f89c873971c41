package model

import "time"

// ItemKind says what an [Item] is. A client shows one that it does not know as a note.
type ItemKind string

// The kinds of item.
const (
	ItemPrompt     ItemKind = "prompt" // only what the user wrote
	ItemReply      ItemKind = "reply"  // Markdown
	ItemTool       ItemKind = "tool"   // a call and its result
	ItemPlan       ItemKind = "plan"   // Markdown
	ItemCompaction ItemKind = "compaction"
	ItemError      ItemKind = "error" // a turn that failed
	ItemNote       ItemKind = "note"  // an interruption, a message that nobody typed, or lines that could not be read
)

// ItemID names an item within its conversation.
type ItemID string

// Item is one step of a conversation. Its text came from an agent: pass it
// through [Line] or [Text] before it reaches a terminal.
type Item struct {
	ID   ItemID    `json:"id"`
	Kind ItemKind  `json:"kind"`
	At   time.Time `json:"at,omitzero"`
	// Text is the words. For a tool it is one line, such as "Bash: make build".
	Text string    `json:"text"`
	Tool *ToolCall `json:"tool,omitempty"`
}

// ToolCall is a call in a conversation, and what came of it.
type ToolCall struct {
	ID   ToolUseID `json:"id,omitempty"`
	Name string    `json:"name"`
	// Subject is one line: the command, the file or the address.
	Subject string `json:"subject,omitempty"`
	// Input is the rest of the call in words, and Output its result. Both may be cut, and then say so.
	Input  string `json:"input,omitempty"`
	Output string `json:"output,omitempty"`
	// Result is empty while the call runs or waits.
	Result Result `json:"result,omitempty"`
	// Patch is a unified diff of what the call changed, with its counts of lines.
	Patch   string `json:"patch,omitempty"`
	Added   int    `json:"added,omitempty"`
	Removed int    `json:"removed,omitempty"`
	// Subagent is the one that the call started, for [ConversationQuery.Subagent].
	Subagent string `json:"subagent,omitempty"`
}

// Cursor is a place in a conversation. Only the bridge that gave it can read it.
type Cursor string

// ConversationQuery chooses a page. With no cursor, that is the newest one.
type ConversationQuery struct {
	// Before is a page's Older, and After a page's Newer. At most one may be set.
	Before Cursor `json:"before,omitempty"`
	After  Cursor `json:"after,omitempty"`
	// Subagent asks for a subagent's conversation in place of the session's own.
	Subagent string `json:"subagent,omitempty"`
}

// Conversation is one page of a conversation.
type Conversation struct {
	// Items are oldest first. One whose ID came in an earlier page replaces that one, as when a call gets its result.
	Items []Item `json:"items"`
	// Older leads to the page before, and is empty at the conversation's start.
	Older Cursor `json:"older,omitempty"`
	// Newer leads to what comes after, and More says that there is some already.
	Newer Cursor `json:"newer,omitempty"`
	More  bool   `json:"more,omitempty"`
	// Reset says that the cursor no longer applied. This is the newest page, and replaces all earlier ones.
	Reset bool `json:"reset,omitempty"`
	// Note says what is missing and why, as when only hooks tell of the conversation.
	Note string `json:"note,omitempty"`
}
