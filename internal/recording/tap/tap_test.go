package tap

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/setup/home"
)

func open(t *testing.T) (home.Home, *Reader) {
	t.Helper()
	folder := home.At(t.TempDir())
	if Put(folder, Note{}) {
		t.Error("a note was taken with no recorder")
	}
	reader, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	return folder, reader
}

func wantNoNoteOnDisk(t *testing.T, folder home.Home) {
	t.Helper()
	if left, _ := filepath.Glob(filepath.Join(dirOf(folder), "note-*")); len(left) > 0 {
		t.Errorf("left on the disk: %q", left)
	}
}

func TestNotesComeWholeAndInOrder(t *testing.T) {
	t.Parallel()
	folder, reader := open(t)
	want := []string{"two\nlines", "", "\xff"}
	for _, payload := range want {
		Put(folder, Note{Payload: []byte(payload)})
	}
	var got []string
	for note := range reader.Take() {
		if got = append(got, string(note.Payload)); note.Chain[0].PID != os.Getpid() {
			t.Errorf("the chain is %+v", note.Chain)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	wantNoNoteOnDisk(t, folder)
}

func TestAFullPipeKeepsNoHookWaitingAndIsCounted(t *testing.T) {
	t.Parallel()
	folder, reader := open(t)
	for err := error(nil); err == nil; {
		_, err = unix.Write(reader.pipe, []byte("\n\n\n\n"))
	}
	Put(folder, Note{Payload: []byte("secret")})
	if missed, err := reader.Missed(); missed != 1 || err != nil {
		t.Errorf("missed %d, %v", missed, err)
	}
	wantNoNoteOnDisk(t, folder)
}
