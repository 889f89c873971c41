// Package spool keeps what a sender could not hand to a slow or stopped bridge,
// until that bridge wakes.
//
// The spool is a folder with one small file for each entry. A bridge makes it
// as it starts and removes it as it ends, so nothing is kept while none runs.
package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

const (
	// maxEntries bounds the spool. The oldest entry gives way, since the newest says most about a row.
	maxEntries = 2048
	// maxRequestBytes is the largest request that is kept whole. Of a larger one only the summary is.
	maxRequestBytes = 16 << 10
	// maxEntryBytes has room for the longest last message, each character of which JSON may spell in six bytes.
	maxEntryBytes = 512 << 10

	entrySuffix = ".json"
	// overflowFile grows by one byte for each entry that gave way, which needs no lock.
	overflowFile = "overflow"
)

// Entry is one thing that a sender left behind. One of its fields after Chain is set.
type Entry struct {
	// Secret shows which launch of the bridge it was meant for.
	Secret string `json:"secret"`
	// Chain is the sender and its ancestors, nearest first. Guard puts its child before them.
	Chain []model.Process `json:"chain"`

	Report   *wire.Report `json:"report,omitempty"`
	Delivery *Delivery    `json:"delivery,omitempty"`
	Drop     *Drop        `json:"drop,omitempty"`
	Drift    *Drift       `json:"drift,omitempty"`

	MessageReceipt *wire.MessageReceipt `json:"message_receipt,omitempty"`
}

// Delivery says that a decision was written out to the agent.
type Delivery struct {
	Request model.RequestID `json:"request"`
	Nonce   string          `json:"nonce"`
}

// Drop is something that the sender could make no report of, for the bridge to count.
type Drop struct {
	// Unreadable says that it was not understood. Otherwise there was no room for it.
	Unreadable bool   `json:"unreadable,omitempty"`
	What       string `json:"what"`
	// Count is how many it stands for, if more than one.
	Count int `json:"count,omitempty"`
}

// Drift is what an adapter did not know in a hook's payload. It is rare and
// nobody waits for it, so it goes this way rather than with every report.
type Drift struct {
	Session model.SessionKey `json:"session"`
	Found   agent.Drift      `json:"found"`
}

// Put leaves an entry for the folder's bridge, with Secret set and this process
// and its ancestors added to Chain.
// It fails if no bridge runs, or one too old to have a spool.
func Put(folder home.Home, entry Entry) error {
	endpoint, err := wire.ReadEndpoint(folder.Dir)
	if err != nil {
		return err
	}
	if _, err := proc.Read(endpoint.PID); err != nil {
		return fmt.Errorf("no bridge runs: %w", err)
	}
	entry.Secret = endpoint.Secret
	for info := range proc.Ancestry(os.Getpid()) {
		entry.Chain = append(entry.Chain, info.Process)
	}
	entry.Report = shortened(entry.Report)
	text, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := makeRoom(folder.Spool()); err != nil {
		return err
	}
	// The rename keeps the bridge from reading half a file.
	draft := filepath.Join(folder.Spool(), nameOf(entry, time.Now()))
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, draft+entrySuffix)
}

// nameOf sorts by when an event happened, since some hooks wait longer than others before they give up.
func nameOf(entry Entry, now time.Time) string {
	at := now
	if entry.Report != nil && !entry.Report.Event.At.IsZero() {
		at = entry.Report.Event.At
	}
	return fmt.Sprintf("%020d-%020d-%d", at.UnixNano(), now.UnixNano(), os.Getpid())
}

// shortened cuts a large request down to its summary. Nobody can approve a late request, so nothing is approved unseen.
func shortened(report *wire.Report) *wire.Report {
	if report == nil || report.Event.Ask == nil || len(report.Event.Ask.Payload) <= maxRequestBytes {
		return report
	}
	short, content := *report, report.Event.Ask.Content.Readable()
	_, subject, _ := strings.Cut(content.Summary(), ": ")
	short.Event.Ask = &model.Ask{Prompt: report.Event.Ask.Prompt, Content: model.Content{
		Kind: content.Kind, Tool: content.Tool, Subject: subject, Cwd: content.Cwd,
		Text: "This request reached the bridge late, and only its summary was kept.",
	}}
	return &short
}

func makeRoom(dir string) error {
	names, err := entryNames(dir)
	if err != nil || len(names) < maxEntries {
		return err
	}
	overflow, err := os.OpenFile(filepath.Join(dir, overflowFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer overflow.Close()
	for _, name := range names[:len(names)-maxEntries+1] {
		if os.Remove(filepath.Join(dir, name)) == nil {
			_, _ = overflow.WriteString(".") // only the count would be wrong
		}
	}
	return nil
}

// entryNames lists the finished entries, oldest first.
func entryNames(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), entrySuffix) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
