package difftext_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
)

func TestAPatchIsSplitIntoItsFilesAndLosesNothing(t *testing.T) {
	t.Parallel()
	for patch, want := range map[string]string{
		"Index: a\n===\n--- a\tnow\n+++ a\tthen\n@@ -1 +1 @@\n-x\n+y\nIndex: b\n===\n--- /dev/null\n+++ b/b\n@@ -0,0 +1 @@\n+z\n": "a modified +1 -1; b added +1 -0; ",
		"*** Begin Patch\n*** Update File: a\n*** Move to: c\n@@ f\n-x\n*** Delete File: b\n*** End Patch":                        "a modified +0 -1; b deleted +0 -0; ",
		"--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n":                                                                             "a deleted +0 -1; ",
		"*** Update File: deploy.sh\n@@\n--- a\n+++ notes.md\n@@\n+run":                                                           "deploy.sh modified +2 -1; ",
		"+x": "subject modified +1 -0; ",
	} {
		var got, joined string
		for _, file := range difftext.Requested(model.Detail{Content: model.Content{Tool: "T", Subject: "subject", Patch: patch}}) {
			got, joined = got+fmt.Sprintf("%s %s +%d -%d; ", file.Path, file.Status, file.Added, file.Removed), joined+file.Text
		}
		if got != want || joined != patch {
			t.Errorf("got %q, want %q, and the parts join to %q", got, want, joined)
		}
	}
}

func TestAHugeDiffHasFewBlocksAndEachIsSmall(t *testing.T) {
	t.Parallel()
	for _, unit := range []string{"+\n", "x", "*** Add File: a\n*** Add File: b\n"} {
		blocks := difftext.Blocks("", strings.Repeat(unit, (5<<20)/len(unit)))
		if largest := slices.MaxFunc(blocks, func(a, b difftext.Block) int { return a.Bytes - b.Bytes }); len(blocks) > 2100 || largest.Bytes > 32<<10 {
			t.Errorf("%q makes %d blocks, of up to %d bytes", unit, len(blocks), largest.Bytes)
		}
	}
}

func FuzzNoLineOfADiffIsLost(f *testing.F) {
	f.Add("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@ f\n x\n--- y\n+++ z\n\\ No newline\nIndex: b\n--- /dev/null\n+++ b/b\n@@ -0,0 +1 @@\n+z")
	f.Add("*** Begin Patch\n*** Update File: a\n@@ f\n-x\n\n*** Add File: b\n+é\n*** End Patch\n")
	signs := map[difftext.Kind]string{difftext.Added: "+", difftext.Removed: "-", difftext.Context: " "}
	f.Fuzz(func(t *testing.T, patch string) {
		var read []string
		counts := map[difftext.Kind]int{}
		for _, block := range difftext.Blocks("a", patch) {
			for _, line := range block.Lines() {
				if line.Continues {
					read[len(read)-1] += line.Text
				} else {
					read = append(read, signs[line.Kind]+line.Text)
					counts[line.Kind]++
				}
			}
		}
		var want []string
		for line := range strings.Lines(patch) {
			want = append(want, cmp.Or(strings.TrimSuffix(line, "\n"), " ")) // an empty line is context
		}
		if !slices.Equal(read, want) {
			t.Fatalf("got %q, want %q", read, want)
		}
		var joined string
		for _, file := range difftext.Requested(model.Detail{Content: model.Content{Tool: "T", Subject: "a"}, Diff: patch}) {
			joined += file.Text
			counts[difftext.Added] -= file.Added
			counts[difftext.Removed] -= file.Removed
		}
		if joined != patch || counts[difftext.Added] != 0 || counts[difftext.Removed] != 0 {
			t.Fatalf("the files join to %q, and leave %v uncounted", joined, counts)
		}
	})
}
