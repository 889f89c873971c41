// Command ask puts a command to agenttui and prints the verdict:
//
//	agenttui run -- ask make build
package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func main() {
	verdict, err := ask(context.Background(), strings.Join(os.Args[1:], " "))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Outcome, "by", verdict.Actor)
}

func ask(ctx context.Context, command string) (bridgeclient.Verdict, error) {
	client := bridgeclient.New(filepath.Dir(os.Getenv("AGENTTUI_ENDPOINT")))
	session := model.SessionID(os.Getenv("AGENTTUI_SESSION"))
	request := bridgeclient.AgentState{
		Event:     bridgeclient.StateApprovalRequest,
		AgentID:   session,
		RequestID: "ask-1",
		Tool:      "Bash",
		PromptB64: base64.StdEncoding.EncodeToString([]byte(command)),
	}
	if err := client.PostState(ctx, request); err != nil {
		return bridgeclient.Verdict{}, err
	}
	verdict, err := client.AwaitVerdict(ctx, session, request.RequestID)
	if err != nil {
		return verdict, err
	}
	// A program that exits in mid-turn without saying so is taken for an orphan.
	return verdict, client.PostState(ctx, bridgeclient.AgentState{Event: bridgeclient.StateEnded, AgentID: session})
}
