package proxy

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

// FuzzLineWriter reads the input in pieces of any size, and injects a line before each.
func FuzzLineWriter(f *testing.F) {
	f.Add("one\n-two\n\nthree\r\n-tail", 3)
	f.Add("\n\n-\n", 1)
	f.Add(strings.Repeat("x", maxKept+1)+"\nshort\n", chunkSize-1)
	f.Fuzz(func(t *testing.T, input string, piece int) {
		const injected = "injected\n"
		if piece < 1 || strings.Contains(input, injected) {
			return
		}
		var output bytes.Buffer
		l, rest := &lineWriter{dst: &output}, strings.NewReader(input)
		tail := l.relay(readerFunc(func(buffer []byte) (int, error) {
			l.inject([]byte(injected))
			return io.LimitReader(rest, int64(piece)).Read(buffer)
		}), func(line []byte) bool { return line[0] != '-' })

		var have, want strings.Builder
		for line := range strings.Lines(output.String()) {
			if line != injected {
				have.WriteString(line)
			}
		}
		for line := range strings.Lines(input) {
			if line[0] != '-' || !strings.HasSuffix(line, "\n") {
				want.WriteString(line)
			}
		}
		if have.String()+string(tail) != want.String() {
			t.Errorf("%.200q came out as %.200q, then %.200q", input, output.String(), tail)
		}
	})
}
