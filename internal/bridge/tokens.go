package bridge

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/model"
)

// A token names one request of one sender, so that no other can resume or
// conclude it. A sender can outlive an upgrade, so tokens and the digests in
// tickets must stay as they are.

func tokenOf(sender model.Process, nonce string) string { return digestOf(nameOf(sender), nonce) }

func stateToken(session model.SessionID, requestID string) string {
	return digestOf(string(model.RouteAgentState), string(session), requestID)
}

func nameOf(process model.Process) string { return fmt.Sprintf("%d/%d", process.PID, process.Start) }

// digestOfAsk tells whether a sender that comes back still asks for the same thing.
func digestOfAsk(event model.Event) string {
	return digestOfBytes(event.Ask.Payload, []byte(event.Call.Fingerprint), []byte(releasedSummary(event.Ask.Content)))
}

// releasedSummary is the summary that tickets have always digested, in which a plan or a question keeps its Markdown.
func releasedSummary(content model.Content) string {
	switch content = content.Readable(); {
	case len(content.Questions) > 0:
		if text := content.Questions[0].Text; strings.TrimSpace(text) != "" && !model.IsEnvelope(text) {
			content = model.Content{Tool: text}
		}
	case content.Kind == model.KindPlan:
		content.Kind, content.Tool = model.KindApproval, "Plan"
	}
	return content.Summary()
}

func digestOfBytes(parts ...[]byte) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:", len(part))
		sum.Write(part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// digestOf is digestOfBytes for text, which it does not copy whole.
func digestOf(parts ...string) string {
	sum := sha256.New()
	buffered := bufio.NewWriterSize(sum, sum.BlockSize()*4)
	for _, part := range parts {
		fmt.Fprintf(buffered, "%d:", len(part))
		_, _ = buffered.WriteString(part) // a hash takes anything
	}
	_ = buffered.Flush()
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// actionOf digests what a call would do, without what its senders may each word their own way.
func actionOf(content model.Content) string {
	content.Subject, content.Description, content.Cwd, content.Grants, content.CanStop = "", "", "", nil, false
	// The parts that can be megabytes long are digested where they lie, rather than encoded.
	content.Command, content.Text, content.Patch = digestOf(content.Command), digestOf(content.Text), digestOf(content.Patch)
	content.Fields = slices.SortedStableFunc(slices.Values(content.Fields), func(x, y model.Field) int { return cmp.Compare(x.Label, y.Label) })
	for i, field := range content.Fields {
		content.Fields[i].Value = digestOf(field.Value)
	}
	if content.File != nil {
		file := model.FileChange{Path: content.File.Path}
		if body := content.File.Body; body != nil {
			file.Body = new(digestOf(*body))
		}
		for _, edit := range content.File.Edits {
			file.Edits = append(file.Edits, model.Edit{Old: digestOf(edit.Old), New: digestOf(edit.New), All: edit.All})
		}
		content.File = &file
	}
	encoded, _ := json.Marshal(content) // it came from JSON
	return digestOfBytes(encoded)
}

// tokenLocks lets one attempt at a time go ahead for each token, so that a
// sender's overlapping retries open one request. The zero value is ready.
type tokenLocks struct {
	// taken maps a token to a channel that is closed when it is unlocked.
	taken sync.Map
}

func (l *tokenLocks) lock(token string) (unlock func()) {
	mine := make(chan struct{})
	for {
		other, isTaken := l.taken.LoadOrStore(token, mine)
		if !isTaken {
			return func() {
				l.taken.Delete(token)
				close(mine)
			}
		}
		<-other.(chan struct{}) //nolint:errcheck // the map has nothing else
	}
}
