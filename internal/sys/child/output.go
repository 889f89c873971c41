package child

import (
	"bytes"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// tailBytes is how much of the output is kept.
const tailBytes = 16 << 10

// output keeps the end of what is written to it, and reports its last line.
type output struct {
	mu       sync.Mutex
	kept     []byte
	progress func(line string)
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kept = append(o.kept, p...)
	if extra := len(o.kept) - tailBytes; extra > 0 {
		o.kept = o.kept[extra:]
		if _, whole, _ := bytes.Cut(o.kept, []byte("\n")); len(bytes.TrimSpace(whole)) > 0 {
			o.kept = whole
		}
	}
	if o.progress != nil {
		if line := lastLine(plain(o.kept)); line != "" {
			o.progress(line)
		}
	}
	return len(p), nil
}

// end stops the reports, and returns what was kept.
func (o *output) end() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.progress = nil
	return plain(o.kept)
}

// plain returns output without its colours, and with only the last state of a line that was drawn again.
func plain(output []byte) string {
	lines := strings.Split(ansi.Strip(strings.ToValidUTF8(string(output), "\ufffd")), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r \t")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func lastLine(tail string) string {
	return strings.TrimSpace(tail[strings.LastIndexByte(tail, '\n')+1:])
}
