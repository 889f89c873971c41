package bench

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
)

func BenchmarkGuard(b *testing.B) {
	s := scene.Ready(b)
	path, stream := filepath.Join(s.Dir, "stream.jsonl"), agentOutput(scaled(200)<<20)
	s.WriteFile(path, stream)
	through := func(argv ...string) func() time.Duration {
		return func() time.Duration {
			cmd := s.Command(argv...)
			host, err := cmd.StdinPipe() // a host that stays
			check(b, err)
			defer host.Close()
			output, err := cmd.StdoutPipe()
			check(b, err)

			began := time.Now()
			check(b, cmd.Start())
			count, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{output}, make([]byte, 64<<10))
			took := time.Since(began)
			check(b, cmd.Wait())
			if count != int64(len(stream)) {
				b.Fatalf("%q passed %d of %d bytes: %v", argv, count, len(stream), err)
			}
			return took
		}
	}
	// Without the arguments of a stream session, guard would step aside.
	guarded := append([]string{"agenttui", "guard", "--", "sh", "-c", `exec cat "$0"`, path}, scene.StreamArgs...)
	taken := inTurns(scaled(20), through(guarded...), through("sh", "-c", `cat "$0" | cat`, path))
	comparison{fmt.Sprintf("Guard's time for %d MiB", len(stream)>>20), "two cats in a pipe", taken[0], taken[1], 2}.report(b)
}

// agentOutput is a stream of about this size, in the mix that an agent writes:
// many small deltas, some messages, and now and then a large tool result.
func agentOutput(size int) string {
	words := func(n int) string { return strings.Repeat(`the \"quick\" fox\n `, n) }
	delta := `{"type":"stream_event","event":{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"` + words(2) + `"}},"session_id":"bench"}` + "\n"
	message := `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"` + words(50) + `"}]},"session_id":"bench"}` + "\n"
	result := `{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":"` + words(1000) + `"}]},"session_id":"bench"}` + "\n"
	turn := strings.Repeat(strings.Repeat(delta, 25)+message, 4) + result
	return strings.Repeat(turn, size/len(turn)+1)
}
