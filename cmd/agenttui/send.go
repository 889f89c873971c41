package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// maxStdinBytes is past the bridge's limit on a message, and keeps an endless input from filling memory.
const maxStdinBytes = 128 << 10

func newSendCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "send SESSION TEXT",
		Short: "Give a session a message, now or when its turn ends",
		Long: "Give a session a message. One that is at its prompt gets it at once, and any other when its turn ends.\n" +
			sessionHelp + "\n" +
			"TEXT is one argument, and may start with a dash. A dash alone reads it from standard input,\n" +
			"and the model is told that a script sent what was piped there.",
		Example: "  agenttui send 3f2a 'Use the new API instead'\n  go test ./... 2>&1 | agenttui send 3f2a -",
		ValidArgsFunction: a.completeFromRows(func(s model.Session) []cobra.Completion {
			if s.Cannot.Send != "" {
				return nil
			}
			return sessionCompletion(s)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the message as one JSON object")
	cmd.Flags().SetInterspersed(false) // or TEXT could be read as a flag
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, text, err := sendArguments(cmd, args)
		if err != nil {
			return err
		}
		if help, _ := cmd.Flags().GetBool("help"); help { // cobra stopped looking for it at SESSION
			return cmd.Help()
		}
		piped := text == "-" && !term.IsTerminal(int(os.Stdin.Fd()))
		if text == "-" {
			if text, err = readMessage(cmd.InOrStdin()); err != nil {
				return err
			}
		}
		return a.withTarget(cmd, *remotes, hasID(session), func(ctx context.Context, target machine) error {
			if err := target.need(ctx, bridgeclient.FeatureMessages, "takes no message"); err != nil {
				return err
			}
			client := target.Client
			if piped { // a program's output is not the user's words, and must not run as their command
				client = client.As(model.Operator{Actor: model.ActorScript, Via: model.ViaCommand})
			}
			message, err := client.Send(ctx, model.SessionKey{ID: model.SessionID(session)}, text)
			if err != nil {
				return err
			}
			return printSent(cmd.OutOrStdout(), message, asJSON)
		})
	}
	return cmd
}

// sendArguments takes the argument after SESSION as the text, whatever it looks like, and then reads the flags that follow.
func sendArguments(cmd *cobra.Command, args []string) (session, text string, err error) {
	if len(args) > 2 && args[1] == "--" {
		args = append([]string{args[0]}, args[2:]...)
	}
	if len(args) < 2 || args[0] == "" {
		return "", "", usagef("give a session and a text: %s", cmd.UseLine())
	}
	if err := cmd.Flags().Parse(args[2:]); err != nil {
		return "", "", usageError{err}
	}
	if cmd.Flags().NArg() > 0 && len(args) > 2 {
		return "", "", usagef("give the text as one argument, in quotes, straight after the session")
	}
	return args[0], args[1], nil
}

func readMessage(stdin io.Reader) (string, error) {
	input, err := io.ReadAll(io.LimitReader(stdin, maxStdinBytes+1))
	if err == nil && len(input) > maxStdinBytes {
		err = errors.New("it is too long for a message; put it in a file, and name that")
	}
	if err != nil {
		return "", fmt.Errorf("read standard input: %w", err)
	}
	return string(input), nil
}

// printSent fails for a message that is neither delivered nor queued.
func printSent(out io.Writer, message model.Message, asJSON bool) (err error) {
	failed := message.State != model.MessageDelivered && message.State != model.MessageQueued
	if asJSON {
		err = printJSON(out, message)
	} else if !failed {
		_, err = fmt.Fprintln(out, model.Line(describeMessage(message)))
	}
	if failed {
		return errors.New(describeMessage(message))
	}
	return err
}

func describeMessage(message model.Message) string {
	if message.Reason == "" {
		return string(message.State)
	}
	return string(message.State) + ": " + message.Reason
}
