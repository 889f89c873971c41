package shell

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fragments make lines that can do no harm: their only program, show, prints its folder and its arguments.
var fragments = []string{
	"show ", "show ", "; show ", "\nshow ", " && show ", " || show ", " | show ", "; cd sub && show ", "; cd none; show ", "; v=a; show ", "; v='a b'; show ",
	"; for v in a *.go; do show $v; done; show ", "$(show a)", "`show b`", "$(cat <<'E'\na \\$b\nE\n)", "\"$(cat <<E\n$v \\$b \\a\nE\n)\"", " <<E\n", "\nE\n", "$(pwd)",
	" ", " ", " ", "a", "b.go", "sub/", "*", "?", ".", "~", "/", "=", "#", "\\", "\\\n", "'", "'", `"`, `"`, "`", "$", "$v", "${v}", `"$v"`, "$HOME", "$PWD",
	"{a,b}", "{,.go}", "{*,sub/}", "(", ")", "{", "}", ",", "[", "]", "!", "-", ":", "é", "\t", "$'a'", `$"a"`, `\"`, `\\`, "''",
}

// Whenever a line raises no doubt, Bash must run nothing but what was read in it.
func TestBashRunsOnlyWhatIsRead(t *testing.T) {
	t.Parallel()
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Fatal(err)
	}
	cat, catErr := exec.LookPath("cat")
	top, topErr := filepath.EvalSymlinks(t.TempDir())
	dir, bin := top+"/project", top+"/bin"
	if err := errors.Join(catErr, topErr, os.MkdirAll(dir+"/sub", 0o700), os.Mkdir(bin, 0o700), os.Symlink(cat, bin+"/cat"),
		os.WriteFile(dir+"/a.go", nil, 0o600), os.WriteFile(dir+"/.b", nil, 0o600), os.WriteFile(dir+"/sub/b.go", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	const prelude = `exec 3>&1 >/dev/null; show() { local IFS=$'\1'; printf '%s\1%s\0' "$PWD" "$*" >&3; }
command_not_found_handle() { printf 'other\1%s\0' "$1" >&3; }; eval "$1"`
	start := Start{Dir: dir, Home: top, List: func(folder string) (names []string) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}, Exists: func(path string) bool { _, err := os.Lstat(path); return err == nil }}
	random, compared := rand.New(rand.NewPCG(13, 2)), 0
	for compared < 500 {
		source := "show "
		for range 1 + random.IntN(10) {
			source += fragments[random.IntN(len(fragments))]
		}
		read, isExact := shown(new(Budget).Read(source, start))
		if !isExact {
			continue
		}
		run := exec.CommandContext(t.Context(), bash, "-c", prelude, "bash", source)
		run.Dir, run.Env = dir, []string{"PATH=" + bin, "HOME=" + top}
		out, _ := run.Output() // a line may fail
		for ran := range strings.SplitSeq(string(out), "\x00") {
			// A ~ is left as it is written.
			if ran != "" && !slices.Contains(read, strings.ReplaceAll(ran, top, "~")) {
				t.Errorf("%q\nran  %q\nread %q", source, ran, read)
			}
		}
		compared++
	}
}

// shown returns what show would print for each command, and whether the line is sure to be only that.
func shown(line Line) (all []string, isExact bool) {
	for _, cmd := range line.Commands {
		text := cmd.Dir + "\x01" + strings.Join(cmd.Expanded, "\x01")
		if !IsKnown(text) || cmd.Program != "show" && cmd.Program != "pwd" && !cmd.Neutral {
			return nil, false
		}
		top := filepath.Dir(line.Commands[0].Dir)
		all = append(all, strings.ReplaceAll(strings.ReplaceAll(text, "\x01./~", "\x01~"), top, "~"))
	}
	return all, line.Doubt == ""
}
