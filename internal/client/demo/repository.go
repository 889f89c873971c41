package demo

import (
	"context"
	"embed"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// projects are the files that the sessions start from. Each name ends in .txt, so that no tool takes it for our code.
//
//go:embed projects
var projects embed.FS

// makeRepository writes a project's files, commits them on main, and checks out a branch.
func makeRepository(ctx context.Context, dir, project, branch string) error {
	if err := writeFile(filepath.Join(dir, "README.md"), "# "+project+"\n"); err != nil {
		return err
	}
	if err := copyProject(dir, project); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"-c", "init.defaultBranch=main", "init", "--template="},
		{"add", "."},
		{"-c", "user.name=demo", "-c", "user.email=demo@example.com", "-c", "maintenance.auto=false", "commit", "-m", "Start"},
		{"checkout", "-B", branch},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir = dir
		if git.Run() != nil {
			// With no git that works, the row still gets its branch, and the review says what is wrong.
			return writeFile(filepath.Join(dir, ".git", "HEAD"), "ref: refs/heads/"+branch+"\n")
		}
	}
	return nil
}

func copyProject(dir, project string) error {
	root := path.Join("projects", project)
	return fs.WalkDir(projects, root, func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() { // most projects have no files
			return nil
		}
		content, err := projects.ReadFile(name)
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(dir, strings.TrimSuffix(strings.TrimPrefix(name, root), ".txt")), string(content))
	})
}
