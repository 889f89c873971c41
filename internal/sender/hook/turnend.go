package hook

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/wire"
)

// handoverPatience is how long a bridge that has said that it has a message may take to sync.
const handoverPatience = 2 * time.Second

// reportTurnEnd reports the end of a turn, and prints the messages that were queued for it.
func reportTurnEnd(ctx context.Context, call Call, continuer agent.Continuer, bridge wire.Sender, report wire.Report) error {
	sending, cancel := context.WithCancel(ctx)
	defer cancel()
	limit := time.AfterFunc(patience, cancel)
	defer limit.Stop()

	var handover wire.Handover
	await, err := bridge.ReportTurnEnd(sending, report)
	if await != nil {
		limit.Reset(handoverPatience)
		handover, err = await()
	}
	if ctx.Err() == nil && isTooSlow(sending, err) {
		// The copy in the spool also tells the bridge that nothing was printed.
		return errors.Join(err, spool.Put(call.Home, spool.Entry{Report: &report}))
	}
	if handover.Text == "" {
		return err
	}
	reply, _ := continuer.ContinueWith(handover.Text) // the bridge has checked its length
	if err := printReply(call, reply); err != nil {
		return err
	}
	return confirmMessages(ctx, call, bridge, wire.MessageReceipt{Session: report.Event.Session, Nonce: report.Nonce})
}

func printReply(call Call, reply []byte) error {
	signal.Ignore(syscall.SIGPIPE) // an agent that has stopped listening must still see status 0
	if _, err := call.Stdout.Write(reply); err != nil {
		return fmt.Errorf("print the reply: %w", err)
	}
	return nil
}

func confirmMessages(ctx context.Context, call Call, bridge wire.Sender, receipt wire.MessageReceipt) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := bridge.ConfirmMessages(ctx, receipt)
	if isTooSlow(ctx, err) {
		return errors.Join(err, spool.Put(call.Home, spool.Entry{MessageReceipt: &receipt}))
	}
	return err
}
