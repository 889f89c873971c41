package git

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

// BenchmarkRead compares with git diff piped to nothing, on 200 files and 20,000 changed lines. The candidates take turns.
func BenchmarkRead(b *testing.B) {
	r := gittest.New(b)
	write := func(operator string) {
		for file := range 200 {
			var text strings.Builder
			for line := range 300 {
				fmt.Fprintf(&text, "\ttotal%d %s price(items[%d], rate)\n", file, map[bool]string{true: operator, false: "+="}[line%30 < 5], line)
			}
			r.Write(fmt.Sprintf("pkg%d/file%d.go", file%10, file), text.String())
		}
	}
	write("+=")
	r.Commit().Branch("work")
	write("-=")
	if got := read(b, r.Dir, model.DiffQuery{}).Diff(model.DiffQuery{}).Stat(); got != (model.DiffStat{Files: 200, Added: 10_000, Removed: 10_000}) {
		b.Fatalf("the diff has %+v", got)
	}
	var diff model.Diff
	candidates := []func(){
		func() { r.Must(exec.CommandContext(b.Context(), "git", "-C", r.Dir, "diff", "main").Run()) },
		func() { diff = read(b, r.Dir, model.DiffQuery{}).Diff(model.DiffQuery{}) },
		func() {
			data, err := json.Marshal(diff)
			r.Must(err)
			r.Must(json.Unmarshal(data, new(model.Diff)))
		},
	}
	times := make([][]time.Duration, len(candidates))
	for b.Loop() {
		for i, candidate := range candidates {
			start := time.Now()
			candidate()
			times[i] = append(times[i], time.Since(start))
		}
	}
	median := func(i int) float64 {
		slices.Sort(times[i])
		return times[i][len(times[i])/2].Seconds() * 1000
	}
	b.ReportMetric(median(0), "git-ms")
	b.ReportMetric(median(1), "read-ms")
	b.ReportMetric(median(2), "json-ms")
	b.ReportMetric((median(1)+median(2))/median(0), "ratio")
}
