package conversation

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// turns returns a transcript of about this many bytes, which ends with a call that still runs.
func turns(size int) string {
	var content strings.Builder
	printed := strings.Repeat("a line of output\n", 120)
	for i := 0; content.Len() < size; i++ {
		id := fmt.Sprintf("toolu_%08d", i)
		content.WriteString(joined(user("go on"), spends("msg"+id, "opus", 1, 2, 3, 4), runs(id, "make"), gives(id, printed), says("Done")))
	}
	return content.String() + joined(runs("toolu_running", "make"))
}

// counting counts the lines that are decoded.
type counting struct {
	agent.ConversationDecoder
	lines *int
}

func (c counting) DecodeConversation(line []byte, detail agent.Detail) (agent.Entry, bool) {
	*c.lines++
	return c.ConversationDecoder.DecodeConversation(line, detail)
}

func TestTheFirstPageDecodesNoMoreOfALargerFile(t *testing.T) {
	t.Parallel()
	decoded := func(size int) (lines int) {
		transcript := openAt(t, "claude", filepath.Join(t.TempDir(), "s.jsonl"), turns(size))
		transcript.decoder = counting{transcript.decoder, &lines}
		if page := newest(t, transcript); len(page.Items) < 100 || len(page.Items) > 200 || page.Older == "" || page.More {
			t.Fatalf("the page has %d items, Older %q and More %v", len(page.Items), page.Older, page.More)
		}
		return lines
	}
	wantEqual(t, "lines decoded", decoded(8<<20), decoded(512<<10))
}

func TestFollowingSendsACallAgainWithItsResult(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "claude", runs("slow", "make all"))
	first := newest(t, transcript)
	grow(t, transcript.path, turns(1<<20))
	_, cursor := follow(t, transcript, nil, first.Newer)
	if page := pageOf(t, transcript, model.ConversationQuery{After: cursor}); len(page.Items) > 0 || page.More || page.Newer != cursor {
		t.Fatalf("with nothing new, the page is %+v", page)
	}

	grow(t, transcript.path, joined(gives("slow", "built"), says("Built")))
	page := pageOf(t, transcript, model.ConversationQuery{After: cursor})
	wantEqual(t, "what is new", outline(page.Items), []string{"tool Bash: make all [ran] built", "reply Built"})
	wantEqual(t, "the call's id", page.Items[0].ID, first.Items[0].ID)
	wantEqual(t, "the call when paging back", allItems(t, transcript)[0], page.Items[0])
}

func TestACursorThatDoesNotFitGivesTheNewestPage(t *testing.T) {
	t.Parallel()
	transcript, twin := transcriptOf(t, "claude", user("one")), transcriptOf(t, "claude", user("one"))
	own := newest(t, transcript).Newer
	wantReset := func(cursor model.Cursor, want ...string) {
		t.Helper()
		for _, query := range []model.ConversationQuery{{After: cursor}, {Before: cursor}} {
			if page := pageOf(t, transcript, query); !page.Reset || fmt.Sprint(outline(page.Items)) != fmt.Sprint(want) {
				t.Errorf("%+v gave %+v", query, page)
			}
		}
	}
	for _, foreign := range []model.Cursor{newest(t, twin).Newer, "x", "-1-0", "5-0", "99999999999999999999-0", "../s.jsonl", "log1.2", "+" + own} {
		wantReset(foreign, "prompt one")
	}
	write(t, transcript.path, joined(user("two"), user("three")))
	wantReset(own, "prompt two", "prompt three")
	write(t, transcript.path, "")
	wantReset(own)
	if _, err := transcript.Page(model.ConversationQuery{Before: own, After: own}); err == nil {
		t.Error("two cursors were taken")
	}
}

func TestBadLinesAreNamedAndTheRestIsShown(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "claude",
		user("one"), `{"type":"user","mess`+user("torn"), "\x00\xff", "[1]", says("two"), "", `{"type":"hologram"}`, `{"type":"user","message":7}`,
		`{"type":"user","x":[`+strings.Repeat("1,", maxLineBytes)+`1]}`, says("three"),
	)
	half := says("four")
	grow(t, transcript.path, half[:40])
	page := newest(t, transcript)
	wantEqual(t, "items", outline(page.Items), []string{
		"prompt one", "note Left out here: the transcript has broken lines, or text that is not JSON.", "reply two",
		"note Left out here: a line of the transcript is too large to read.", "reply three",
	})
	wantEqual(t, "the note", page.Note, "Lines of an unknown kind are left out: hologram. The transcript's last line is unfinished, and is left out.")

	grow(t, transcript.path, half[40:]+"\n")
	page = pageOf(t, transcript, model.ConversationQuery{After: page.Newer})
	wantEqual(t, "what is new", append(outline(page.Items), page.Note), []string{"reply four", ""})
}

func TestAFileThatAnEditorSavedReadsTheSame(t *testing.T) {
	t.Parallel()
	content := "\ufeff" + strings.ReplaceAll(joined(user("one"), "", runs("t1", "make"), gives("t1", "ok")), "\n", "\r\n")
	page := newest(t, openAt(t, "claude", filepath.Join(t.TempDir(), "s.jsonl"), content))
	wantEqual(t, "items and note", append(outline(page.Items), page.Note), []string{"prompt one", "tool Bash: make [ran] ok", ""})
}

func TestAPictureTakesNothingFromItsPrompt(t *testing.T) {
	t.Parallel()
	words, picture := strings.Repeat("this button is off. ", 500)+"Why?", strings.Repeat("iVBO", maxLineBytes/2)
	line := claudeLine("user", `{"content":[{"type":"text","text":"`+words+`"},{"type":"image","source":{"data":"`+picture+`"}}]}`)
	wantEqual(t, "items", outline(allItems(t, transcriptOf(t, "claude", line))), []string{"prompt " + words})
}

func TestLongTextIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	long := "first\n" + strings.Repeat("é a line\n", 20_000) + "last"
	items := allItems(t, transcriptOf(t, "claude",
		says(long), runs("t1", long), gives("t1", long), uses("t2", "Write", `{"file_path":"/a","content":`+quoted(long)+`}`), gives("t2", ""),
		claudeLine("assistant", `{"content":[`+strings.Repeat(`{"type":"text","text":"a"},`, 5000)+`{}]}`),
	))
	for limit, text := range map[int]string{
		maxTextBytes: items[0].Text, maxInputBytes: items[1].Tool.Input, maxOutputBytes + 1: items[1].Tool.Output, maxPatchBytes: items[2].Tool.Patch,
	} {
		if len(text) > limit+64 || len(text) < limit/2 || !strings.Contains(text, "first") || !strings.Contains(text, "left out") {
			t.Errorf("with a limit of %d, %d bytes are left: %.80q", limit, len(text), text)
		}
	}
	wantEqual(t, "whether the output keeps its end", strings.HasSuffix(items[1].Tool.Output, "\nlast"), true)
	wantEqual(t, "lines added", items[2].Tool.Added, 20_002)
	wantEqual(t, "the last items", outline(items[2+maxLineSteps:]), []string{"reply a", "note Left out here: 4900 more parts of one message."})
}

// It is not parallel, since it counts what the whole process allocates.
func TestAHugeLineIsReadInLittleMemory(t *testing.T) {
	const report = `"toolUseResult":{"stdout":"`
	huge := strings.Repeat("0123456789abcde ", 12<<20/16)
	transcript := transcriptOf(t, "claude", user("dump it"), runs("t1", "cat dump"), gives("t1", huge, report+huge+`"}`), says("Done"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	page, summary := newest(t, transcript), summaryOf(t, transcript)
	runtime.ReadMemStats(&after)

	// It takes under 4 MB, and a varying amount more under the race detector. One copy of either string would take 12.
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 10<<20 {
		t.Errorf("a line of 24 MB took %d bytes", allocated)
	}
	wantEqual(t, "items", outline(page.Items), []string{
		"prompt dump it", "tool Bash: cat dump [ran] " + huge[:maxHugeBytes] + "\n[… the rest is left out]", "reply Done",
	})
	wantEqual(t, "the summary's result", summary.Calls[0].Result, model.ResultRan)
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	var packed bytes.Buffer
	must(t, gzip.NewWriter(&packed).Close())
	write(t, filepath.Join(folder, "gzip.jsonl"), packed.String())
	write(t, filepath.Join(folder, "old.jsonl.zst"), "\x28\xb5\x2f\xfd\x00\n")
	must(t, os.Mkdir(filepath.Join(folder, "folder"), 0o700))
	must(t, syscall.Mkfifo(filepath.Join(folder, "pipe"), 0o600))
	for file, why := range map[string]string{
		"gzip.jsonl": "is compressed", "old.jsonl.zst": "is compressed", "old.jsonl": "old.jsonl.zst is compressed",
		"folder": "not a regular file", "pipe": "not a regular file", "gone.jsonl": "does not exist",
	} {
		transcript, _ := Open("codex", filepath.Join(folder, file))
		_, pageErr := transcript.Page(model.ConversationQuery{})
		_, more, updateErr := transcript.Update()
		for _, err := range []error{pageErr, updateErr} {
			if err == nil || more || !strings.Contains(err.Error(), why) || errors.Is(err, fs.ErrNotExist) != (file == "gone.jsonl") {
				t.Errorf("%s gave %v, want %q", file, err, why)
			}
		}
	}
	for name, path := range map[model.Agent]string{"gemini": "/s.jsonl", "unknown": "/s.jsonl", "claude": "", "codex": "s.jsonl"} {
		if _, ok := Open(name, path); ok {
			t.Errorf("opened %q of %s", path, name)
		}
	}
}

func TestPagesCanBeReadBesideAnUpdate(t *testing.T) {
	t.Parallel()
	transcript := openAt(t, "claude", filepath.Join(t.TempDir(), "s.jsonl"), turns(64<<10))
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			if page, err := transcript.Page(model.ConversationQuery{}); err != nil || len(page.Items) == 0 {
				t.Errorf("the page is %+v, with the error %v", page, err)
			}
		})
	}
	wantEqual(t, "the reply", summaryOf(t, transcript).Reply, "Done")
	readers.Wait()
}

func BenchmarkRead(b *testing.B) {
	for _, size := range []int{512 << 10, 50 << 20} {
		transcript := openAt(b, "claude", filepath.Join(b.TempDir(), "s.jsonl"), turns(size))
		b.Run(fmt.Sprintf("first page of %d kB", size>>10), func(b *testing.B) {
			for b.Loop() {
				newest(b, transcript)
			}
		})
		b.Run(fmt.Sprintf("summary of %d kB", size>>10), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				transcript.read = progress{}
				summaryOf(b, transcript)
			}
		})
	}
}
