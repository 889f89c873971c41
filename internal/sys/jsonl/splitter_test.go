package jsonl

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func split(stream string, pieceSize int) (lines []string) {
	var s Splitter
	emit := func(line []byte) {
		if line == nil {
			line = []byte("(too large)")
		}
		lines = append(lines, string(line))
	}
	for piece := range slices.Chunk([]byte(stream), pieceSize) {
		s.Feed(piece, emit)
	}
	s.Flush(emit)
	return lines
}

func TestLinesDoNotDependOnThePieces(t *testing.T) {
	t.Parallel()
	want := []string{`{"a":"b\"\\"}`, ``, `{"torn":"in a str`, "{}\r", `{"last":1}`}
	stream := strings.Join(want, "\n")
	for size := 1; size <= len(stream); size++ {
		if got := split(stream, size); !slices.Equal(got, want) {
			t.Errorf("pieces of %d give %q", size, got)
		}
	}
}

func TestALineTooLargeToKeepLosesNoOther(t *testing.T) {
	t.Parallel()
	stream := "1\n[" + strings.Repeat("0,", maxLine) + "0]\n2\n"
	for _, size := range []int{1000, len(stream)} {
		if got := split(stream, size); !slices.Equal(got, []string{"1", "(too large)", "2"}) {
			t.Errorf("pieces of %d give %.20q", size, got)
		}
	}
}

func FuzzLongStringsAreCutAndTheRestKept(f *testing.F) {
	for padding := range uint8(7) {
		for _, text := range []string{`"`, `\`, "\x01", "é", "😀", "a\n"} {
			f.Add(text, padding)
		}
	}
	f.Fuzz(func(t *testing.T, text string, padding uint8) {
		long := strings.Repeat("x", int(padding)) + strings.Repeat(strings.ToValidUTF8(text, "")+".", 4*keptString/(len(text)+1)+1)
		line, _ := json.Marshal([]string{long, "after"})
		var got []string
		if err := json.Unmarshal([]byte(split(string(line), 100)[0]), &got); err != nil {
			t.Fatal(err)
		}
		if len(got) != 2 || got[1] != "after" || got[0] == "" || len(got[0]) > keptString+4 || !strings.HasPrefix(long, got[0]) {
			t.Errorf("got %.40q", got)
		}
	})
}
