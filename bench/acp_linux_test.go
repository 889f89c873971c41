package bench

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
)

// The session is opened and prompted first, or the proxy would have nothing to follow.
const (
	acpNew     = `{"jsonrpc":"2.0","id":1,"method":"session/new","params":{"cwd":"/","mcpServers":[]}}` + "\n"
	acpCreated = `{"jsonrpc":"2.0","id":1,"result":{"sessionId":"sess_0f88767a1d9e"}}` + "\n"
	acpPrompt  = `{"jsonrpc":"2.0","id":2,"method":"session/prompt","params":{"sessionId":"sess_0f88767a1d9e","prompt":[{"type":"text","text":"Go"}]}}` + "\n"
	acpDone    = `{"jsonrpc":"2.0","id":2,"result":{"stopReason":"end_turn"}}` + "\n"
)

func BenchmarkACP(b *testing.B) {
	s, size := scene.Ready(b), scaled(200)<<20
	path := filepath.Join(s.Dir, "stream.jsonl")
	agent := `read -r _; printf %s "$1"; read -r _; cat "$0"`
	proxied := []string{"agenttui", "acp", "--", "sh", "-c", agent + "; read -r _ || true", path, acpCreated}
	piped := []string{"sh", "-c", "(" + agent + ") | cat", path, acpCreated}
	for _, mix := range []struct {
		name string
		// Each call has a result of so many words, and this many chunks before it.
		chunks, result int
	}{{"message chunks", 1000, 0}, {"chunks, and a 20 kB tool result every 45 kB", 110, 1000}, {"1 MB tool results", 0, 50_000}} {
		stream := acpOutput(size, mix.chunks, mix.result)
		s.WriteFile(path, stream)
		var peak float64
		through := func(argv []string) func() time.Duration {
			return func() time.Duration {
				took, resident := timeTurn(b, s.Command(argv...), len(stream))
				peak = max(peak, resident)
				return took
			}
		}
		taken := inTurns(scaled(20), through(proxied), through(piped))
		what := fmt.Sprintf("%d MiB of %s", len(stream)>>20, mix.name)
		comparison{"The ACP proxy's time for " + what, "two cats in a pipe", taken[0], taken[1], 2}.report(b)
		reportMemory(b, "The ACP proxy's peak over "+what, peak, 40)
	}
}

// timeTurn is the editor of a command. It returns the time from the prompt to the
// last of the turn's bytes, and the command's peak resident megabytes by then.
func timeTurn(b *testing.B, cmd *exec.Cmd, size int) (took time.Duration, peak float64) {
	b.Helper()
	editor, err := cmd.StdinPipe()
	check(b, err)
	pipe, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	output := bufio.NewReaderSize(pipe, 64<<10)
	_, err = io.WriteString(editor, acpNew)
	check(b, err)
	_, err = output.ReadString('\n')
	check(b, err)

	began := time.Now()
	_, err = io.WriteString(editor, acpPrompt)
	check(b, err)
	_, err = output.Discard(size)
	check(b, err)
	took = time.Since(began)
	if filepath.Base(cmd.Path) == "agenttui" {
		peak = float64(procCounter(b, cmd.Process.Pid, "status", "VmHWM:")) * 1024 / 1e6
	}
	check(b, editor.Close())
	check(b, cmd.Wait())
	return took, peak
}

// acpOutput is one turn of about this size. With no words in a result, it has no calls.
func acpOutput(size, chunks, result int) string {
	words := func(n int) string { return strings.Repeat(`the \"quick\" fox\n `, n) }
	update := func(members string) string {
		return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"sess_0f88767a1d9e","update":{` + members + "}}}\n"
	}
	var out strings.Builder
	for call := 0; out.Len() < size; call++ {
		for i := range chunks {
			out.WriteString(update(fmt.Sprintf(`"sessionUpdate":"agent_message_chunk","messageId":"msg_%d","content":{"type":"text","text":"%s"}`, call, words(1+i%3))))
		}
		if result > 0 {
			id := fmt.Sprintf(`"toolCallId":"call_%d"`, call)
			out.WriteString(update(`"sessionUpdate":"tool_call",` + id + `,"title":"Run the tests","kind":"execute","rawInput":{"command":"go test ./..."}`))
			out.WriteString(update(`"sessionUpdate":"tool_call_update",` + id + `,"status":"completed","content":[{"type":"content","content":{"type":"text","text":"` + words(result) + `"}}]`))
		}
	}
	return out.String() + acpDone
}
