package hook

import (
	"errors"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/internal/sender/fakebridge"
)

// writerFunc is a hook's output.
type writerFunc func(data []byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }

func (r *rig) runStop(stdout writerFunc) error {
	return Run(r.t.Context(), Call{Home: r.Home, Adapter: claude.Adapter{}, Stdin: strings.NewReader(stop), Stdout: stdout, Getenv: func(string) string { return "" }})
}

// untilInTime runs a Stop hook again if a slow test machine made it give up before the bridge had answered.
func (r *rig) untilInTime(stdout writerFunc) (err error) {
	const attempts = 50
	for range attempts {
		written := false
		err = r.runStop(func(data []byte) (int, error) {
			written = true
			return stdout(data)
		})
		r.spooled = nil
		if r.spool.Drain(); written {
			return err
		}
	}
	r.t.Fatalf("the hook never printed: %v", err)
	return nil
}

func TestAMessageIsPrintedAndThenConfirmed(t *testing.T) {
	t.Parallel()
	r := newRig(t, idle)
	r.HandOver("use the new API", nil)
	var printed string
	_ = r.untilInTime(func(data []byte) (int, error) { // a receipt that is late goes to the spool
		if printed += string(data); len(r.MessageReceipts) > 0 {
			t.Error("the receipt came first")
		}
		return len(data), nil
	})
	if printed != `{"decision":"block","reason":"use the new API"}`+"\n" {
		t.Errorf("the hook printed %q", printed)
	}
	if len(r.spooled) == 0 {
		if receipt := fakebridge.Next(t, r.MessageReceipts); receipt.Session.ID != "s1" || receipt.Nonce == "" {
			t.Errorf("the receipt is %+v", receipt)
		}
	}
}

func TestAMessageThatCouldNotBePrintedIsNotConfirmed(t *testing.T) {
	t.Parallel()
	r := newRig(t, idle)
	r.HandOver("use the new API", nil)
	err := r.untilInTime(func([]byte) (int, error) { return 0, syscall.EPIPE })
	if !errors.Is(err, syscall.EPIPE) || len(r.MessageReceipts) > 0 || len(r.spooled) > 0 {
		t.Errorf("the hook gave %v, with %d receipts, and %+v in the spool", err, len(r.MessageReceipts), r.spooled)
	}
}

// A report in the spool would say that nothing was printed, and the message would go again.
func TestAReceiptThatTheBridgeDoesNotTakeGoesToTheSpoolAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, idle)
	r.HandOver("use the new API", nil)
	_ = r.untilInTime(func(data []byte) (int, error) {
		r.Stall()
		return len(data), nil
	})
	if len(r.spooled) != 1 || r.spooled[0].MessageReceipt == nil || r.spooled[0].Report != nil {
		t.Errorf("the spool has %+v", r.spooled)
	}
}

func TestAHookGivesUpOnAHandoverThatNeverComes(t *testing.T) {
	t.Parallel()
	r := newRig(t, idle)
	r.HandOver("use the new API", make(chan struct{}))
	if left := r.runSilently(stop); len(left) != 1 || left[0].Report == nil || len(r.MessageReceipts) > 0 {
		t.Errorf("the spool has %+v", left)
	}
}
