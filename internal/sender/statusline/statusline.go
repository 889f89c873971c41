// Package statusline is the filter in front of a person's own status-line command.
// It passes its input on untouched, and only then tells the bridge what that said.
package statusline

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/claude"
)

const (
	// patience is a hook's. What a slow bridge misses comes again with the next status line, so nothing is spooled.
	patience = 200 * time.Millisecond
	// inputTimeout is for an input that falls silent and is never closed.
	inputTimeout = 5 * time.Second
	// maxInputBytes is how much is kept to be decoded. All of a longer input is still passed on.
	maxInputBytes = 1 << 20
)

// Pass copies the input to the output, closes that, and returns the start of the input.
// The next command need not read, so an output that fails does not end the reading.
func Pass(stdin io.Reader, stdout io.WriteCloser) (kept []byte) {
	defer stdout.Close()
	type read struct {
		size int
		err  error
	}
	buffer, reads := make([]byte, 32<<10), make(chan read, 1)
	for {
		go func() {
			size, err := stdin.Read(buffer)
			reads <- read{size, err}
		}()
		select {
		case got := <-reads:
			_, _ = stdout.Write(buffer[:got.size])
			if kept = append(kept, buffer[:min(got.size, maxInputBytes-len(kept))]...); got.err != nil {
				return kept
			}
		case <-time.After(inputTimeout):
			return kept
		}
	}
}

// Report tells the bridge in a folder, if one runs there, of the cost and the limits in a status line's input.
func Report(ctx context.Context, folder string, input []byte) error {
	line, err := claude.DecodeStatusLine(input)
	if err != nil {
		return fmt.Errorf("the input is not that of Claude Code's status line: %w", err)
	}
	if line.CostUSD == 0 && len(line.Limits) == 0 {
		return nil // as at a session's start, when the bridge may not know it yet
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return bridgeclient.New(folder).Brief().ReportUsage(ctx, bridgeclient.UsageReport{Session: line.Session, CostUSD: line.CostUSD, Limits: line.Limits})
}
