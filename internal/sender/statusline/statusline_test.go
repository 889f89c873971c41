package statusline_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/agenttui/agenttui/internal/sender/statusline"
)

type output struct {
	bytes.Buffer
	closed bool
}

func (o *output) Close() error {
	o.closed = true
	return nil
}

func TestAnyInputIsPassedOnWholeAndLittleIsKept(t *testing.T) {
	t.Parallel()
	for _, input := range []string{"", "not JSON\x00\xff\r\n", strings.Repeat("0123456789", 300_000)} {
		var out output
		kept := statusline.Pass(strings.NewReader(input), &out)
		if out.String() != input || !out.closed || string(kept) != input[:min(len(input), 1<<20)] {
			t.Errorf("of %d bytes, %d were passed on and %d kept; closed is %v", len(input), out.Len(), len(kept), out.closed)
		}
	}
}

func TestTheInputIsStillReadWhenNobodyReadsTheOutput(t *testing.T) {
	t.Parallel()
	next, out := io.Pipe()
	next.Close()
	input := strings.Repeat("x", 100_000)
	if kept := statusline.Pass(strings.NewReader(input), out); string(kept) != input {
		t.Errorf("%d bytes were kept", len(kept))
	}
}

func TestAnInputThatNeverEndsIsGivenUp(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		silent, agent := io.Pipe()
		defer agent.Close()
		var out output
		if kept := statusline.Pass(io.MultiReader(strings.NewReader("{}"), silent), &out); string(kept) != "{}" || out.String() != "{}" || !out.closed {
			t.Errorf("%q was kept, and the output is %+v", kept, out)
		}
	})
}
