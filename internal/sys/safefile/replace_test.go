package safefile

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestReplaceTakesOverTheDraftThatACrashLeft(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := dir + "/list"
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.WriteFile(path+".new", []byte("half of a longer one"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := Replace(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(path); string(data) != "new" {
		t.Errorf("the file has %q (%v)", data, err)
	}
	if entries, err := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder has %v (%v)", entries, err)
	}
}

func TestAFailedReplaceLeavesNoDraft(t *testing.T) {
	t.Parallel()
	folder := t.TempDir() + "/folder"
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := Replace(folder, []byte("new")); err == nil {
		t.Error("a folder was replaced")
	}
	if _, err := os.Stat(folder + ".new"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the draft is still there (%v)", err)
	}
}
