package scene

import "path/filepath"

// Files are contents by path.
type Files map[string]string

// Repository makes a project's folder a git repository, with these files in one
// commit on main, and returns the folder. Start a session there with [Scene.Claude].
//
//	s.Repository("billing", scene.Files{"total.go": "round(each)\n"})
//	s.Claude("billing").Prompt("round once").Edits("total.go", "each", "sum").Stop("Done.")
func (s *Scene) Repository(project string, files Files) string {
	s.tb.Helper()
	s.Need("git")
	dir := s.Project(project)
	for path, content := range files {
		s.WriteFile(filepath.Join(dir, path), content)
	}
	s.Git(project, "init", "--quiet", "--initial-branch", "main")
	s.Commit(project, "Start")
	return dir
}

// Commit commits all that is in a project's folder.
func (s *Scene) Commit(project, message string) {
	s.tb.Helper()
	s.Git(project, "add", "--all")
	s.Git(project, "commit", "--quiet", "--allow-empty", "--message", message)
}

// Git runs git in a project's folder, and returns its output.
func (s *Scene) Git(project string, args ...string) string {
	s.tb.Helper()
	argv := []string{"git", "-C", s.Project(project), "-c", "user.name=scene", "-c", "user.email=scene@example.invalid", "-c", "maintenance.auto=false"}
	return s.Must(append(argv, args...)...)
}
