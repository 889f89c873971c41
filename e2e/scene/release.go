package scene

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Releases returns the commit of each release, from release/commits.txt.
func Releases(tb testing.TB) []string {
	tb.Helper()
	list, err := os.ReadFile(filepath.Join(Root(tb), "release", "commits.txt"))
	commits := strings.Fields(string(list))
	if len(commits) == 0 {
		tb.Fatalf("no release is listed: %v", err)
	}
	return commits
}

// buildRelease is a script for sh that builds commit $1 as program $2. The
// linker ignores whichever of the two version packages a release lacks.
const buildRelease = `
[ ! -x "$2" ] || exit 0
source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
git archive "$1" | tar -xf - -C "$source"
internal=github.com/agenttui/agenttui/internal
go build -C "$source" -buildvcs=false -o "$2.new" \
	-ldflags "-w -X $internal/version.release=$1 -X $internal/sys/version.release=$1" ./cmd/agenttui
mv "$2.new" "$2"`

// ReleaseBinary returns agenttui as built from a commit, which is also its
// version. Without that commit the test is skipped, or fails when CI is set.
func ReleaseBinary(tb testing.TB, commit string) string {
	tb.Helper()
	root := Root(tb)
	if exec.CommandContext(tb.Context(), Tool(tb, "git"), "-C", root, "cat-file", "-e", commit).Run() != nil {
		stop := tb.Skipf
		if os.Getenv("CI") != "" {
			stop = tb.Fatalf
		}
		stop("release %s is not in this copy's git history; use a full clone", commit)
	}
	program := filepath.Join(root, "e2e", ".bin", commit, "agenttui")
	cmd := exec.CommandContext(tb.Context(), "sh", "-ec", buildRelease, "sh", commit, program)
	cmd.Dir = root
	if err := runAlone(cmd, program+".lock"); err != nil {
		tb.Fatalf("build release %s: %v", commit, err)
	}
	return program
}

// UseBinary replaces the scene's agenttui in place, as an upgrade does. What
// runs already keeps its own version.
func (s *Scene) UseBinary(program string) {
	s.tb.Helper()
	// A link would not do, since a release starts the bridge from its own real path.
	path := filepath.Join(s.Bin, "agenttui")
	s.Must(Tool(s.tb, "cp"), program, path+".new")
	s.check(os.Rename(path+".new", path))
}
