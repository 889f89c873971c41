package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
)

// The rows of the tables, in the order measured.
var speedRows, memoryRows, growthRows []string

func TestMain(m *testing.M) {
	// Each benchmark takes its own samples, in turns with its floor.
	if err := flag.Set("test.benchtime", "1x"); err != nil {
		panic(err)
	}
	// What is measured is built as a release is.
	if err := os.Setenv("CGO_ENABLED", "0"); err != nil {
		panic(err)
	}
	status := m.Run()
	printTable("What\tAgainst\tMedian\tp95\tTarget\tSamples", speedRows)
	printTable("Memory\tResident\tTarget", memoryRows)
	printTable("Growth\tSmall\tLarge\tRatio", growthRows)
	if len(speedRows)+len(memoryRows)+len(growthRows) > 0 {
		fmt.Printf("\n%s, %s/%s, %d CPUs\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	}
	os.Exit(status)
}

func printTable(header string, rows []string) {
	if len(rows) == 0 {
		return
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n"+header)
	for _, row := range rows {
		fmt.Fprintln(table, row)
	}
	_ = table.Flush() // nowhere left to say so
}

// samples are times: on the clock, or on a CPU.
type samples []time.Duration

// percentile is by nearest rank.
func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)*p+99)/100-1]
}

// inTurns takes rounds samples of each measure, in a new order each round, so
// that whatever else the machine does falls on all alike. A first round is dropped.
func inTurns(rounds int, measures ...func() time.Duration) []samples {
	taken := make([]samples, len(measures))
	for round := range rounds + 1 {
		for _, i := range rand.Perm(len(measures)) {
			if sample := measures[i](); round > 0 {
				taken[i] = append(taken[i], sample)
			}
		}
	}
	return taken
}

// scaled is n, or a tenth of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return max(n/10, 2)
	}
	return n
}

// comparison is one row of the speed table.
type comparison struct {
	what, against string
	ours, floor   samples
	// atMost is the target for ours over floor, at the median. Zero is none.
	atMost float64
}

func (c comparison) report(b *testing.B) { c.reportAt(b, 50) }

// reportAt is for a target that is set at another percentile than the median.
func (c comparison) reportAt(b *testing.B, percentile int) {
	ratio := func(p int) float64 { return float64(c.ours.percentile(p)) / float64(c.floor.percentile(p)) }
	cell := func(p int) string {
		return fmt.Sprintf("%.3g× (%.2f / %.2f ms)", ratio(p), c.ours.percentile(p).Seconds()*1e3, c.floor.percentile(p).Seconds()*1e3)
	}
	target := "none"
	if c.atMost > 0 {
		target = fmt.Sprintf("p%d ≤ %.3g×: %s", percentile, c.atMost, verdict(ratio(percentile) <= c.atMost))
	}
	b.ReportMetric(0, "ns/op")
	speedRows = append(speedRows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%d", c.what, c.against, cell(50), cell(95), target, min(len(c.ours), len(c.floor))))
}

func reportMemory(b *testing.B, what string, megabytes, atMost float64) {
	b.ReportMetric(0, "ns/op")
	memoryRows = append(memoryRows, fmt.Sprintf("%s\t%.1f MB\t≤ %.1f MB: %s", what, megabytes, atMost, verdict(megabytes <= atMost)))
}

func reportGrowth(b *testing.B, what string, smallBytes, largeBytes int) {
	b.ReportMetric(0, "ns/op")
	growthRows = append(growthRows, fmt.Sprintf("%s\t%d kB\t%d kB\t%.1f×", what, smallBytes/1e3, largeBytes/1e3, float64(largeBytes)/float64(smallBytes)))
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
