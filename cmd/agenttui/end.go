package main

import (
	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func newEndCommand(a *app) *cobra.Command {
	return rowCommand{
		name: "end", short: "End a session's process",
		more: "The process is told to exit, and is killed if it has not within three seconds. The command returns\n" +
			"once it has gone. Its open requests end with no decision, and its files stay as they are.",
		suits: func(s model.Session) bool { return s.Cannot.End == "" },
		act:   steering(calling((*bridgeclient.Client).End)),
	}.build(a)
}
