package jsonl

import (
	"iter"
	"slices"
	"strings"
	"testing"
)

func collect(lines iter.Seq[[]byte]) (all []string) {
	for line := range lines {
		all = append(all, string(line))
	}
	return all
}

func TestTailYieldsOnlyLinesThatBeginInIt(t *testing.T) {
	t.Parallel()
	const text = "one\ntwo\n\nthree"
	for limit, want := range map[int64][]string{
		0: nil, 4: nil, 5: {"three"}, 9: {"three"}, 10: {"three", "two"}, 13: {"three", "two"}, 14: {"three", "two", "one"}, 99: {"three", "two", "one"},
	} {
		if got := collect(Tail(strings.NewReader(text), int64(len(text)), limit)); !slices.Equal(got, want) {
			t.Errorf("the last %d bytes gave %q, want %q", limit, got, want)
		}
	}
	if got := collect(Tail(strings.NewReader(text), 1000, 10)); got != nil {
		t.Errorf("a file that has shrunk gave %q", got)
	}
}

// counting is a file that knows how far it was read.
type counting struct {
	*strings.Reader
	furthest int64
}

func (c *counting) ReadAt(p []byte, at int64) (int, error) {
	c.furthest = max(c.furthest, at+int64(len(p)))
	return c.Reader.ReadAt(p, at)
}

func TestHeadReadsNoFurtherThanItMust(t *testing.T) {
	t.Parallel()
	if got := collect(Head(strings.NewReader("one\ntwo\nthree\n"), 10)); !slices.Equal(got, []string{"one", "two", "th"}) {
		t.Errorf("the first 10 bytes gave %q", got)
	}
	file := &counting{Reader: strings.NewReader(strings.Repeat("line\n", 1<<20))}
	for range Head(file, file.Size()) {
		break
	}
	if file.furthest != headPiece {
		t.Errorf("%d bytes were read for one line, want %d", file.furthest, headPiece)
	}
}
