package safefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func TestReadFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := errors.Join(
		os.WriteFile(dir+"/fits", []byte("1234"), 0o600), os.WriteFile(dir+"/large", []byte("12345"), 0o600),
		os.Symlink("fits", dir+"/link"), syscall.Mkfifo(dir+"/pipe", 0o600), os.Symlink("pipe", dir+"/link-to-pipe"),
	); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"fits": nil, "link": nil, "large": ErrTooLarge, "missing": fs.ErrNotExist,
		"pipe": ErrSpecial, "link-to-pipe": ErrSpecial, ".": ErrSpecial,
	} {
		if data, err := ReadFile(dir+"/"+name, 4); !errors.Is(err, want) || (string(data) == "1234") != (want == nil) {
			t.Errorf("ReadFile(%s) = %q, %v, want the error %v", name, data, err, want)
		}
	}
}
