package git

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
)

// quoted writes a name as git does, with every byte escaped that it might escape.
func quoted(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.String() == name {
		return name
	}
	return `"` + escaped.String() + `"`
}

func FuzzNoNameOrContentPassesForAHeader(f *testing.F) {
	f.Add("total.go", "one\ntwo")
	f.Add("a b/\"é\"\n b/x", "diff --git a/x b/x\n@@ -1 +1 @@\nrename to y\n-- a\n"+strings.Repeat("diff --git ", 1000))
	f.Fuzz(func(t *testing.T, name, content string) {
		parse := func(out string) []File {
			files, err := parsePatches(bufio.NewReader(strings.NewReader(out)), &room{}, func(Path) (Version, bool) { return Version{}, true })
			if err != nil {
				t.Fatal(err)
			}
			return files[1:] // the first is what came before any header
		}
		parse("\ndiff --git a/a b/a\n" + content) // git may be killed anywhere
		if name == "" || len(name) > 255 {
			return
		}
		patch := fmt.Sprintf("diff --git %s %s\nnew file mode 100644\nindex 00..ab\n--- /dev/null\n+++ %[2]s\n@@ -0,0 +1 @@\n+%s\n",
			quoted("a/"+name), quoted("b/"+name), strings.ReplaceAll(content, "\n", "\n+"))
		files := parse(patch + patch)
		for _, file := range files {
			if file.Path != Path(name) || string(file.Patch) != patch || file.Added != strings.Count(content, "\n")+1 || file.Removed != 0 {
				t.Fatalf("got %+v", file)
			}
		}
		if len(files) != 2 {
			t.Fatalf("got %d files", len(files))
		}
	})
}
