package guard

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

const (
	wrapperHeader   = "#!/bin/sh\n# Written by `agenttui guard --write-wrapper`.\n"
	maxWrapperBytes = 64 << 10
)

// WithProgram returns the command that a wrapper's arguments stand for. VS Code
// puts the path of its own CLI first; the SDKs give only the CLI's arguments.
func WithProgram(args []string, fallback string) []string {
	if len(args) > 0 && filepath.IsAbs(args[0]) {
		if _, err := exec.LookPath(args[0]); err == nil {
			return args
		}
	}
	return append([]string{fallback}, args...)
}

// WriteWrapper writes a script that runs program under guard, for a host that
// takes only a path. guard is the command line of guard itself, with its flags.
func WriteWrapper(path string, guard []string, program string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// An editor's PATH is often shorter than a shell's.
	if found, err := exec.LookPath(program); err == nil {
		if program, err = filepath.Abs(found); err != nil {
			return err
		}
	}
	if program == path || program == filepath.Base(path) {
		return fmt.Errorf("a wrapper at %s would run itself; give it another name", path)
	}
	old, err := safefile.ReadFile(path, maxWrapperBytes)
	if !errors.Is(err, fs.ErrNotExist) && !bytes.HasPrefix(old, []byte(wrapperHeader)) {
		return fmt.Errorf("%s exists and is not a wrapper; choose another path", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	command := shellquote.Line(append(guard, "--fallback", program)...)
	return os.WriteFile(path, []byte(wrapperHeader+"exec "+command+` -- "$@"`+"\n"), 0o755)
}
