package conversation

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// pageSize says when a page is full. The line that fills it is its last.
type pageSize struct {
	// parts counts steps and results, and bytes their text.
	parts, bytes int
	// A page with enoughParts reads no more than usualRead of the file, and none reads more than maxRead.
	enoughParts, usualRead, maxRead int
}

func usualPage() pageSize {
	return pageSize{parts: 200, bytes: 256 << 10, enoughParts: 40, usualRead: 256 << 10, maxRead: 4 << 20}
}

// Page reads one page, at a cost that does not depend on the file's size. It is safe for concurrent
// use, also beside Update. It fails, in words for a person, if the file is missing, compressed or no regular file.
func (t *Transcript) Page(query model.ConversationQuery) (model.Conversation, error) {
	if query.Before != "" && query.After != "" {
		return model.Conversation{}, errors.New("a page comes before one cursor or after one, and both were given")
	}
	path, err := t.pathOf(query.Subagent)
	if err != nil {
		return model.Conversation{}, err
	}
	f, err := openFile(path)
	if err != nil {
		return model.Conversation{}, err
	}
	defer f.Close()
	page := reader{file: f, decoder: t.decoder, detail: agent.Full, ofSubagent: query.Subagent != ""}.page(query, t.size)
	if f.err != nil {
		return model.Conversation{}, f.err
	}
	return page, nil
}

func (t *Transcript) pathOf(subagent string) (string, error) {
	if subagent == "" {
		return t.path, nil
	}
	// The id comes from a client, and goes into a file's name.
	const idBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if len(subagent) <= maxNameBytes && strings.Trim(subagent, idBytes) == "" {
		if path, ok := t.decoder.FindSubagent(t.path, subagent); ok {
			return path, nil
		}
	}
	return "", fmt.Errorf("the session has no transcript of a subagent %q", name(subagent))
}

func (r reader) page(query model.ConversationQuery, size pageSize) (page model.Conversation) {
	last, cursor := r.startOfLine(r.size), cmp.Or(query.Before, query.After)
	offset, fits := r.offsetOf(cursor)
	if !fits {
		offset, page.Reset = last, cursor != ""
	}
	var s stretch
	if fits && query.After != "" {
		s = r.take(r.after(offset), offset, size)
		page.Items = r.finishedCalls(s)
	} else {
		s = r.take(r.before(offset), offset, size)
		slices.Reverse(s.lines)
	}
	page.Items = append(page.Items, r.items(s)...)
	if page.Items == nil {
		page.Items = []model.Item{}
	}
	if s.start > 0 {
		page.Older = r.cursor(s.start)
	}
	page.Newer, page.More = r.cursor(s.end), s.end < last
	page.Note = s.note(s.end == last && last < r.size)
	return page
}

// stretch is the lines of one page, and where they lie.
type stretch struct {
	span
	lines []line
}

// take reads lines, which begin at offset and go either way, until a page is full.
func (r reader) take(lines iter.Seq[span], offset int64, size pageSize) stretch {
	s := stretch{span: span{offset, offset}}
	var parts, bytes, read int
	for next := range lines {
		l := r.read(next)
		s.lines, s.span = append(s.lines, l), span{min(s.start, l.start), max(s.end, l.end)}
		parts, bytes, read = parts+len(l.Steps)+len(l.Results), bytes+l.bytes(), read+l.weight()
		if l.problem != "" {
			parts++
		}
		if parts >= size.parts || bytes >= size.bytes || read >= size.maxRead || parts >= size.enoughParts && read >= size.usualRead {
			break
		}
	}
	return s
}

func (r reader) items(s stretch) (items []model.Item) {
	results, rewinds := r.resultsOf(s), r.rewindsOf(s)
	for i, l := range s.lines {
		if l.problem != "" && !r.followsSameProblem(s, i) {
			items = append(items, model.Item{ID: l.itemID(0), Kind: model.ItemNote, Text: "Left out here: " + l.problem + "."})
		}
		if note, ok := rewinds[l.start]; ok {
			items = append(items, model.Item{ID: l.itemID(-1), Kind: model.ItemNote, At: l.At, Text: note})
		}
		for n := range l.Steps {
			items = append(items, l.item(n, results))
		}
	}
	return items
}

// followsSameProblem lets a run of bad lines have one note, wherever the pages part.
func (r reader) followsSameProblem(s stretch, i int) bool {
	if i > 0 {
		return s.lines[i-1].problem == s.lines[i].problem
	}
	return s.start > 0 && r.read(span{r.startOfLine(s.start - 1), s.start}).problem == s.lines[0].problem
}

// itemID is the item's place in the file, which is the same in every page that has it. Step -1 is a note before the line.
func (l *line) itemID(step int) model.ItemID {
	return model.ItemID(fmt.Sprintf("%d.%d", l.start, step))
}

func (l *line) item(n int, results results) model.Item {
	step := l.Steps[n]
	item := model.Item{ID: l.itemID(n), Kind: step.Kind, At: l.At, Text: step.Text}
	if step.Kind == model.ItemTool {
		result, ended := results.find(step.Call.ID, l.start)
		call := withResult(step, result, ended)
		item.Tool = &call
	}
	return item
}

func (s stretch) note(unfinished bool) string {
	const maxKinds = 3
	var notes, kinds []string
	for _, l := range s.lines {
		if kind := (model.Content{Tool: l.Unknown}).Readable().Tool; kind != "" && len(kinds) < maxKinds && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) > 0 {
		notes = append(notes, "Lines of an unknown kind are left out: "+strings.Join(kinds, ", ")+".")
	}
	if unfinished {
		notes = append(notes, "The transcript's last line is unfinished, and is left out.")
	}
	return strings.Join(notes, " ")
}
