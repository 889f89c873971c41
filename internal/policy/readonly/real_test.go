package readonly

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// TestNoFlagOfTheTableChangesAFile runs the real programs, with each flag in turn, in a small repository.
// A program that this machine lacks is passed over, but git is needed.
func TestNoFlagOfTheTableChangesAFile(t *testing.T) {
	t.Parallel()
	project := newProject(t)
	before, ran := project.files(), 0
	var try func(prefix []string, table []program)
	try = func(prefix []string, table []program) {
		for _, entry := range table {
			words := append(slices.Clone(prefix), strings.Fields(entry.names)[0])
			for _, args := range trials(entry) {
				line := slices.Concat(words, args)
				if Check(shell.Command{Program: line[0], Expanded: line[1:]}).Covered && project.run(line...) == nil {
					ran++
				}
			}
			if after := project.files(); !maps.Equal(before, after) {
				t.Fatalf("%s changed the project, which now has %q", words, slices.Sorted(maps.Keys(after)))
			}
			try(words, entry.subcommands)
		}
	}
	try(nil, slices.Concat(fileTools, searchTools, gitTools))
	if ran < 500 {
		t.Errorf("only %d commands succeeded, which shows too little", ran)
	}
}

// trials are the arguments to try. A wrong entry would write to "new", or make a branch or a tag of that name.
func trials(entry program) (all [][]string) {
	flags := [][]string{nil}
	for flag := range strings.FieldsSeq(entry.flags + " " + entry.optional) {
		if entry.names != "tail" || !has("-f -F", flag) { // these never end
			flags = append(flags, []string{flag})
		}
	}
	for flag := range strings.FieldsSeq(entry.numbers) {
		flags = append(flags, []string{flag, "1"})
	}
	for flag := range strings.FieldsSeq(entry.texts + " " + entry.paths) {
		flags = append(flags, []string{flag, "new"})
	}
	for _, flag := range flags {
		all = append(all, flag, slices.Concat(flag, []string{"a.txt"}), slices.Concat(flag, []string{"a.txt", "new"}))
	}
	return all
}

type project struct {
	t   *testing.T
	dir string
}

func newProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	for _, step := range []string{"init", "add .", "commit -m first", "stash", "status"} {
		if err := os.WriteFile(filepath.Join(p.dir, "a.txt"), []byte(step+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := p.run(strings.Fields("git -c user.name=dev -c user.email=dev@example.com -c maintenance.auto=false " + step)...); err != nil {
			t.Fatalf("git %s: %v", step, err)
		}
	}
	return p
}

func (p project) run(line ...string) error {
	command := exec.CommandContext(p.t.Context(), line[0], line[1:]...)
	command.Dir, command.Env = p.dir, []string{"HOME=" + p.dir, "PATH=/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1"}
	return command.Run()
}

// files returns what each file holds, but for git's index, whose cached times git status brings up to date.
func (p project) files() map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == ".git/index" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(p.dir, path))
		all[path] = string(data)
		return err
	})
	if err != nil {
		p.t.Fatal(err)
	}
	return all
}
