package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

func newShowCommand(a *app) *cobra.Command {
	var asJSON, full bool
	var subagent string
	cmd := &cobra.Command{
		Use:   "show SESSION",
		Short: "Print a session's conversation",
		Long: "Print a session's whole conversation, oldest first: prompts, replies, and a line for each tool call.\n" +
			"SESSION is an id, or the start of one. It can be a session that has exited and is on the timeline.",
		Args:              oneID,
		ValidArgsFunction: a.completeFromRows(sessionCompletion),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	cmd.Flags().BoolVar(&full, "full", false, "add each call's input, output and patch, which JSON always has")
	cmd.Flags().StringVar(&subagent, "subagent", "", "print the conversation of the subagent with this `id`")
	remotes := remoteFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// A long conversation takes many calls, so each has a time limit of its own.
		machines, closeAll, err := a.machines(cmd.Context(), *remotes)
		if err != nil {
			return err
		}
		defer closeAll()
		ctx, cancel := context.WithTimeout(cmd.Context(), callTimeout)
		defer cancel()
		return onTarget(ctx, machines, hasWork(args[0]), func(ctx context.Context, target machine) error {
			if err := target.needWork(ctx); err != nil {
				return err
			}
			whole, err := wholeConversation(subagent, func(query model.ConversationQuery) (model.Conversation, error) {
				ctx, cancel := context.WithTimeout(cmd.Context(), callTimeout)
				defer cancel()
				return target.Client.Conversation(ctx, model.SessionKey{ID: model.SessionID(args[0])}, query)
			})
			if err != nil {
				return err
			}
			if whole.Note != "" {
				warn("%s", whole.Note)
			}
			return printItems(cmd.OutOrStdout(), whole.Items, asJSON, full)
		})
	}
	return cmd
}

// wholeConversation pages back to the start. It has each of the pages' notes once.
func wholeConversation(subagent string, ask func(model.ConversationQuery) (model.Conversation, error)) (whole model.Conversation, err error) {
	for query := (model.ConversationQuery{Subagent: subagent}); ; {
		page, err := ask(query)
		if err != nil {
			return model.Conversation{}, err
		}
		if page.Reset {
			return model.Conversation{}, errors.New("the transcript was rewritten while it was read; try again")
		}
		if !strings.Contains(whole.Note, page.Note) {
			whole.Note = strings.TrimSpace(page.Note + " " + whole.Note)
		}
		slices.Reverse(page.Items)
		whole.Items = append(whole.Items, page.Items...)
		if query.Before = page.Older; query.Before == "" {
			slices.Reverse(whole.Items)
			return whole, nil
		}
	}
}

func printItems(to io.Writer, items []model.Item, asJSON, full bool) error {
	out := bufio.NewWriter(to)
	for i, item := range items {
		if asJSON {
			if err := printJSON(out, item); err != nil {
				return err
			}
			continue
		}
		if i > 0 && (item.Tool == nil || items[i-1].Tool == nil || full) {
			fmt.Fprintln(out)
		}
		if item.Tool != nil {
			printCall(out, item, full)
		} else {
			printWords(out, item)
		}
	}
	return out.Flush()
}

// printWords indents all that an agent wrote, so that no reply can pass for a prompt.
func printWords(out io.Writer, item model.Item) {
	heading := model.Line(string(item.Kind))
	if !item.At.IsZero() {
		heading += "  " + item.At.Local().Format(time.DateTime)
	}
	fmt.Fprintln(out, heading)
	printBlock(out, item.Text)
}

func printCall(out io.Writer, item model.Item, full bool) {
	call, mark, line := item.Tool, "✗", item.Text
	switch call.Result {
	case "":
		mark = "…"
	case model.ResultRan:
		mark = "✓"
	case model.ResultError:
	default:
		line += "  (" + string(call.Result) + ")"
	}
	if call.Added > 0 || call.Removed > 0 {
		line += fmt.Sprintf("  +%d −%d", call.Added, call.Removed)
	}
	if call.Subagent != "" {
		line += "  (--subagent " + call.Subagent + ")"
	}
	fmt.Fprintln(out, mark, model.Line(line))
	if full {
		for _, text := range []string{call.Input, call.Patch, call.Output} {
			printBlock(out, text)
		}
	}
}

func printBlock(out io.Writer, text string) {
	for line := range strings.Lines(model.Text(text)) {
		fmt.Fprintln(out, strings.TrimRight("  "+line, " \n"))
	}
}
