// Package audit lists the refusals that Claude Code's transcripts put in the
// user's name, and checks each against the journal. It only ever reads.
package audit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/internal/sys/jsonl"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	transcriptExt = ".jsonl"
	pieceBytes    = 256 << 10
)

// Finding is one refusal that a transcript puts in the user's name.
type Finding struct {
	Transcript string          `json:"transcript"`
	Line       int             `json:"line"`
	Session    model.SessionID `json:"session"`
	ToolUseID  model.ToolUseID `json:"tool_use_id"`
	Verdict    Verdict         `json:"verdict"`
	// Evidence says in words what the verdict rests on.
	Evidence string `json:"-"`
}

// Tally counts what an audit went through.
type Tally struct {
	Transcripts int
	// Skipped counts the lines that were torn, or were not a transcript's.
	Skipped  int
	Verdicts map[Verdict]int
}

// String sums the audit up in one line.
func (t Tally) String() string {
	confirmed, contradicted, unverified := t.Verdicts[Confirmed], t.Verdicts[Contradicted], t.Verdicts[Unverified]
	return fmt.Sprintf("%s in %s: %d confirmed, %d contradicted, %d unverified; %s skipped",
		count(confirmed+contradicted+unverified, "refusal"), count(t.Transcripts, "transcript"),
		confirmed, contradicted, unverified, count(t.Skipped, "line"))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

type auditor struct {
	history History
	report  func(Finding) error
	tally   Tally
	piece   []byte
	// unread says why files could not be read. The audit goes on past them.
	unread []error
}

// Run audits transcripts, and those anywhere in folders, and reports each
// finding as it is made. A path that cannot be read is named in the error, and
// does not stop the others.
func Run(ctx context.Context, history History, paths []string, report func(Finding) error) (Tally, error) {
	a := auditor{history: history, report: report, tally: Tally{Verdicts: map[Verdict]int{}}, piece: make([]byte, pieceBytes)}
	for _, path := range paths {
		if err := a.visit(ctx, path); err != nil {
			return a.tally, err
		}
	}
	return a.tally, errors.Join(a.unread...)
}

func (a *auditor) visit(ctx context.Context, root string) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return a.readTranscript(ctx, root)
	}
	// The slash makes the walk enter a link to a folder.
	return filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			a.unread = append(a.unread, err)
		} else if !entry.IsDir() && filepath.Ext(path) == transcriptExt {
			return a.readTranscript(ctx, path)
		}
		return nil
	})
}

func (a *auditor) readTranscript(ctx context.Context, path string) error {
	file, _, err := safefile.Open(path)
	if err != nil {
		a.unread = append(a.unread, err)
		return nil
	}
	defer file.Close()
	a.tally.Transcripts++

	var lines jsonl.Splitter
	var failure error
	number := 0
	check := func(line []byte) {
		if number++; failure == nil {
			failure = a.checkLine(ctx, path, number, line)
		}
	}
	for failure == nil && ctx.Err() == nil {
		n, err := file.Read(a.piece)
		lines.Feed(a.piece[:n], check)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				a.unread = append(a.unread, err)
			}
			lines.Flush(check)
			break
		}
	}
	return cmp.Or(failure, ctx.Err())
}

func (a *auditor) checkLine(ctx context.Context, path string, number int, line []byte) error {
	entry := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if line != nil && len(entry) == 0 {
		return nil
	}
	refusals, isEntry := claude.Refusals(entry)
	if !isEntry {
		a.tally.Skipped++
	}
	for _, refusal := range refusals {
		finding := Finding{
			Transcript: path, Line: number, ToolUseID: refusal.ToolUseID,
			Session: cmp.Or(refusal.Session, model.SessionID(strings.TrimSuffix(filepath.Base(path), transcriptExt))),
		}
		records, err := recordsOf(ctx, a.history, finding.Session, finding.ToolUseID)
		if err != nil {
			return err
		}
		finding.Verdict, finding.Evidence = judge(records)
		a.tally.Verdicts[finding.Verdict]++
		if err := a.report(finding); err != nil {
			return err
		}
	}
	return nil
}
