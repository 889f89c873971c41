package workspace

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestDiff(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	err := syscall.Mkfifo(dir+"/pipe", 0o600)
	for name, content := range map[string]string{
		"text": "1\n2\n3\n4\nold\n6\n7\n8\n9\n", "twice": "x\nx\n", "crlf": "a\r\nb\r\n", "binary": "a\x00b",
		"huge": strings.Repeat("old\n", maxFileBytes), "many": strings.Repeat("x", 1<<20),
		"long": "old\n" + strings.Repeat("\n", maxComparedLines),
	} {
		err = errors.Join(err, os.WriteFile(dir+"/"+name, []byte(content), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	const alone = "@@ -1,1 +1,1 @@\n-old\n+new\n"
	edit := []model.Edit{{Old: "old", New: "new"}}
	for _, tc := range []struct {
		name        string
		change      model.FileChange
		hunks, note string
	}{
		{"edit", model.FileChange{Path: "text", Edits: edit}, "@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-old\n+new\n 6\n 7\n 8\n", ""},
		{"first only", model.FileChange{Path: "twice", Edits: []model.Edit{{Old: "x", New: "y"}}}, "@@ -1,2 +1,2 @@\n-x\n+y\n x\n", ""},
		{
			"edits in turn", model.FileChange{Path: "twice", Edits: []model.Edit{{Old: "x", New: "y", All: true}, {Old: "y", New: "z"}}},
			"@@ -1,2 +1,2 @@\n-x\n-x\n+z\n+y\n", "",
		},
		{"CRLF", model.FileChange{Path: "crlf", Edits: []model.Edit{{Old: "a\nb", New: "a\nc"}}}, "@@ -1,2 +1,2 @@\n a\n-b\n+c\n", ""},
		{"write", model.FileChange{Path: "twice", Body: new("x\nx\ny\n")}, "@@ -1,2 +1,3 @@\n x\n x\n+y\n", ""},
		{"write that empties", model.FileChange{Path: "twice", Body: new("")}, "@@ -1,2 +0,0 @@\n-x\n-x\n", ""},
		{"write of the same", model.FileChange{Path: "twice", Body: new("x\nx\n")}, "", "leaves the file as it is"},
		{"new file", model.FileChange{Path: "missing", Body: new("a\n")}, "@@ -0,0 +1 @@\n+a\n", "new file"},
		{"new file by an edit", model.FileChange{Path: "missing", Edits: []model.Edit{{New: "a\n"}}}, "@@ -0,0 +1 @@\n+a\n", "new file"},
		{"write over binary", model.FileChange{Path: "binary", Body: new("a\n")}, "@@ -0,0 +1 @@\n+a\n", "binary; all that it contains is replaced"},
		{"write to a pipe", model.FileChange{Path: "pipe", Body: new("a\n")}, "@@ -0,0 +1 @@\n+a\n", "not a regular file"},
		{"edit of a missing file", model.FileChange{Path: "missing", Edits: edit}, alone, "does not exist"},
		{"edit of a huge file", model.FileChange{Path: "huge", Edits: edit}, alone, "too large"},
		{"edit of a file of very many lines", model.FileChange{Path: "long", Edits: edit}, alone, "too large"},
		{"write that empties a large file", model.FileChange{Path: "many", Body: new("")}, "", "the file exists, and all that it contains is replaced"},
		{"write that changes all of a large file", model.FileChange{Path: "many", Body: new(strings.Repeat("y", 1<<20))}, "", noteNoDiff},
		{"large new file", model.FileChange{Path: "missing", Body: new(strings.Repeat("y", 1<<20))}, "", "new file; " + noteNoDiff},
		{"edit of a folder", model.FileChange{Path: ".", Edits: edit}, alone, "not a regular file"},
		{"edit below a file", model.FileChange{Path: "text/a", Edits: edit}, alone, "cannot be read (not a directory)"},
		{
			"one edit of two does not match", model.FileChange{Path: "twice", Edits: []model.Edit{{Old: "x", New: "y", All: true}, edit[0]}},
			"@@ -1,1 +1,1 @@ every occurrence\n-x\n+y\n" + alone, "not in the file",
		},
		{
			"a result too large", model.FileChange{Path: "many", Edits: []model.Edit{{Old: "x", New: "yyyyyyyy", All: true}}},
			"@@ -1,1 +1,1 @@ every occurrence\n-x\n+yyyyyyyy\n", "too large",
		},
	} {
		diff, note := Diff(tc.change, filepath.Join(dir, tc.change.Path))
		if hunks := diff[max(0, strings.Index(diff, "@@")):]; hunks != tc.hunks {
			t.Errorf("%s: got\n%swant\n%s", tc.name, hunks, tc.hunks)
		}
		if !strings.Contains(note, tc.note) || (tc.note == "") != (note == "") {
			t.Errorf("%s: the note is %q, want %q", tc.name, note, tc.note)
		}
	}
}

func TestASmallChangeInALargeWriteIsFound(t *testing.T) {
	t.Parallel()
	path, half := t.TempDir()+"/page.html", strings.Repeat("<p>"+strings.Repeat("text ", 20)+"</p>\n", 8000)
	if err := os.WriteFile(path, []byte(half+"old\n"+half), 0o600); err != nil {
		t.Fatal(err)
	}
	diff, note := Diff(model.FileChange{Path: path, Body: new(half + "new\n" + half)}, path)
	if note != "" || !strings.Contains(diff, "@@ -7998,7 +7998,7 @@") || !strings.Contains(diff, "\n-old\n+new\n") {
		t.Errorf("%q: %.2000s", note, diff)
	}
}

// patch applies a unified diff strictly: every line and line number must agree.
func patch(t *testing.T, before []string, diff string) (after []string) {
	t.Helper()
	next := 0
	for _, line := range strings.Split(strings.TrimSuffix(diff, "\n"), "\n")[2:] {
		switch line[0] {
		case '@':
			number := func(field int) int {
				start, _, _ := strings.Cut(strings.Fields(line)[field][1:], ",")
				n, _ := strconv.Atoi(start)
				return max(n-1, 0)
			}
			after, next = append(after, before[next:number(1)]...), number(1)
			if number(2) != len(after) {
				t.Fatalf("the hunk %q begins at line %d:\n%s", line, len(after)+1, diff)
			}
		case '+':
			after = append(after, line[1:])
		default:
			if before[next] != line[1:] {
				t.Fatalf("line %d is not %q:\n%s", next+1, line, diff)
			}
			if next++; line[0] == ' ' {
				after = append(after, line[1:])
			}
		}
	}
	return append(after, before[next:]...)
}

func FuzzDiffHidesNothing(f *testing.F) {
	f.Add([]byte("abcdefghijklmnopqrstuvwxyz"), []byte("aXcdeYYfghijklmnopqrsuvwxyzZ"))
	f.Add([]byte(strings.Repeat("abc", 200)), []byte(strings.Repeat("cbad", 150)))
	f.Add([]byte(""), []byte("a"))
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 { // scattered edits make hunks that join and part
		before := []byte("abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz")
		after := slices.Clone(before)
		for range 1 + random.IntN(6) {
			at := random.IntN(len(after) - 2)
			after = slices.Replace(after, at, at+random.IntN(3), []byte("XY")[:random.IntN(3)]...)
		}
		f.Add(before, after)
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		lines := func(data []byte) (lines []string) {
			for _, c := range data {
				lines = append(lines, strconv.Itoa(int(c)))
			}
			return lines
		}
		text := func(lines []string) string { return strings.Join(append(slices.Clip(lines), ""), "\n") }
		if diff, _, _ := compare("f", text(lines(a)), text(lines(b))); string(a) != string(b) && text(patch(t, lines(a), diff)) != text(lines(b)) {
			t.Errorf("the diff does not lead to the new text:\n%s", diff)
		}
	})
}
