package bridgeclient_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func ExampleClient_Snapshot() {
	home, err := bridgeclient.DefaultHome()
	if err != nil {
		log.Fatal(err)
	}
	snapshot, err := bridgeclient.New(home).Snapshot(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, session := range snapshot.Sessions {
		fmt.Println(session.Section, model.Line(session.Title), model.Line(session.Summary))
	}
	// Output: attention billing Bash: make build
}

// Keep a copy of the rows, through any number of bridge restarts.
func ExampleClient_Watch() {
	client := bridgeclient.New(os.Getenv("AGENTTUI_HOME"))
	rows := map[model.SessionKey]model.Session{}
	for update, err := range client.Watch(context.Background(), bridgeclient.WatchOptions{}) {
		if err != nil {
			continue // it is reconnecting
		}
		if update.Reset {
			clear(rows)
		}
		for _, session := range update.Sessions {
			rows[session.Key()] = session
		}
		for _, key := range update.Removed {
			delete(rows, key)
		}
		if len(rows) > 0 {
			break
		}
	}
	fmt.Println(len(rows), "session")
	// Output: 1 session
}

// A refusal changed nothing. A call with no answer may have taken effect.
func ExampleHasCode() {
	client := bridgeclient.New(os.Getenv("AGENTTUI_HOME"))
	_, err := client.Record(context.Background(), "r7k2m9")
	switch {
	case errors.Is(err, bridgeclient.ErrUnreachable):
		fmt.Println("no answer")
	case bridgeclient.HasCode(err, bridgeclient.CodeNotFound):
		fmt.Println("no such request")
	}
	// Output: no such request
}
