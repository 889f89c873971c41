// Command stateagent plays a program that `agenttui run` started and that asks
// through /agent-state. It asks to run each of its arguments, prints each verdict
// as "ARGUMENT: OUTCOME" when it comes, and stays until it is killed.
package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func main() {
	home, err := bridgeclient.DefaultHome()
	if err != nil {
		log.Fatal(err)
	}
	client := bridgeclient.New(home)
	for i, command := range os.Args[1:] {
		go func() { fmt.Printf("%s: %s\n", command, ask(client, strconv.Itoa(i), command)) }()
	}
	time.Sleep(time.Hour)
}

// ask outlasts a restart of the bridge: a repeated request_id is the same request.
func ask(client *bridgeclient.Client, id, command string) string {
	ctx := context.Background()
	state := bridgeclient.AgentState{
		Event: bridgeclient.StateApprovalRequest, RequestID: id, AgentID: model.SessionID(os.Getenv("AGENTTUI_SESSION")),
		Tool: "Bash", PromptB64: base64.StdEncoding.EncodeToString([]byte(command)), PID: os.Getpid(),
	}
	for ; ; time.Sleep(20 * time.Millisecond) {
		var verdict bridgeclient.Verdict
		err := client.PostState(ctx, state)
		if err == nil {
			verdict, err = client.AwaitVerdict(ctx, state.AgentID, id)
		}
		if err == nil {
			return string(verdict.Outcome)
		}
		if !bridgeclient.IsTransient(err) {
			return "refused: " + err.Error()
		}
	}
}
