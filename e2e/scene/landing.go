package scene

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

// WorktreeOf adds a worktree on a new branch to a project's repository, and returns its folder.
// That is the folder of a project with the branch's name, for [Scene.Claude] and [Scene.Git].
func (s *Scene) WorktreeOf(project, branch string) string {
	s.tb.Helper()
	s.Git(project, "config", "user.name", "scene") // for the commits that the bridge makes
	s.Git(project, "config", "user.email", "scene@example.invalid")
	s.Git(project, "config", "maintenance.auto", "false")
	dir := s.Project(branch)
	s.Git(project, "worktree", "add", "--quiet", "-b", branch, dir)
	return dir
}

// HeldHook is a git hook that does not end until it is released.
type HeldHook struct {
	scene           *Scene
	path, pid, gate string
}

// HoldGitHook gives a project's repository such a hook, by a name like "pre-commit".
func (s *Scene) HoldGitHook(project, name string) *HeldHook {
	s.tb.Helper()
	path := filepath.Join(s.Project(project), ".git", "hooks", name)
	h := &HeldHook{scene: s, path: path, pid: path + ".pid", gate: path + ".gate"}
	s.WriteFile(path, "#!/bin/sh\nexec 3<>"+shellquote.Word(h.gate)+"\necho $$ >"+shellquote.Word(h.pid)+"\nread -r line <&3\n")
	s.check(os.Chmod(path, 0o700))
	s.check(syscall.Mkfifo(h.gate, 0o600))
	return h
}

// WantRunning waits until git has started the hook anew, and returns its process.
func (h *HeldHook) WantRunning() *Process {
	h.scene.tb.Helper()
	var pid int
	h.scene.Eventually(func() (err error) {
		pid, err = strconv.Atoi(strings.TrimSpace(h.scene.ReadFile(h.pid)))
		return Unless(err == nil, "git has not run %s", h.path)
	})
	h.scene.check(os.Remove(h.pid))
	return h.scene.Process(pid)
}

// Release lets the hook succeed, if it runs, and takes it out of the repository.
func (h *HeldHook) Release() {
	h.scene.tb.Helper()
	h.scene.check(os.Remove(h.path))
	gate, err := os.OpenFile(h.gate, os.O_RDWR, 0) // opened only for writing, it would wait for a reader
	h.scene.check(err)
	defer gate.Close()
	_, err = gate.WriteString("\n")
	h.scene.check(err)
}
