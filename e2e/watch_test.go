package e2e_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

func TestAWatchThatIsPausedMissesNoRecord(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	const records = 500
	s := scene.Ready(t)
	agent := s.Command("cat")
	_, err := agent.StdinPipe()
	must(t, err)
	must(t, agent.Start())
	t.Cleanup(func() { _ = agent.Wait() })

	// Nobody reads the first watch's output, and the second is stopped as by ctrl+z.
	var complaints [2]bytes.Buffer
	var outputs [2]*bufio.Reader
	var stopped int
	for i := range outputs {
		watch := s.Command("agenttui", "watch", "--json")
		watch.Stderr = &complaints[i]
		watch.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or the end of the shell that began the tests would hang up on a stopped one
		pipe, err := watch.StdoutPipe()
		must(t, err)
		must(t, watch.Start())
		t.Cleanup(func() {
			if _ = watch.Wait(); complaints[i].Len() > 0 {
				t.Errorf("watch %d said %q", i, &complaints[i])
			}
		})
		outputs[i], stopped = bufio.NewReader(pipe), watch.Process.Pid
		_, err = outputs[i].ReadBytes('\n')
		must(t, err)
	}
	must(t, syscall.Kill(stopped, syscall.SIGSTOP))
	paused := time.Now()

	client := s.Client()
	defer client.Close()
	for i := range records {
		// With no dashboard, a request that hides its permission prompt ends at once.
		ask := &model.Ask{Content: model.Content{Tool: "Bash", Command: fmt.Sprint(i, strings.Repeat(" long", 40))}, Prompt: model.PromptHidden}
		event := model.Event{Kind: model.EventAsk, Session: model.SessionKey{Agent: "shim", ID: "billing"}, Ask: ask}
		held, err := client.Ask(t.Context(), bridgeclient.Report{Event: event, Route: model.RouteGuard, Child: agent.Process.Pid})
		must(t, err)
		_, err = held.Wait(t.Context())
		must(t, err)
	}
	time.Sleep(time.Until(paused.Add(*pauseFor)))
	must(t, syscall.Kill(stopped, syscall.SIGCONT))

	for i, output := range outputs {
		updates := json.NewDecoder(output)
		for seen := 0; seen < records; {
			var update model.Update
			if must(t, updates.Decode(&update)); update.Reset || update.Missed > 0 {
				t.Fatalf("watch %d started again after %d records", i, seen)
			}
			seen += len(update.Records)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
