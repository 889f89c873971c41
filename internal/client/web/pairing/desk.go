// Package pairing gives a device its token, once it has shown a code from the
// terminal and the person there has typed a number from the device.
//
// The code alone is not enough, since an agent can read another pane. And the
// number is typed, because a person says yes to a question that they expect.
package pairing

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/client/web/devices"
)

const (
	confirmTimeout = 2 * time.Minute
	again          = "Press Enter to pair a device."
)

var errNotConfirmed = errors.New("the pairing was not confirmed at the desk")

// Desk is the terminal at which devices are paired. With none to run it, it pairs nothing.
type Desk struct {
	url     string
	devices devices.Folder
	code    code
	// applications has a device that has redeemed the code, and guessed says that the code was withdrawn after wrong tries.
	applications chan application
	guessed      chan struct{}
}

// application is a device that waits to be confirmed.
type application struct {
	name, number string
	gone         <-chan struct{}
	// token gets the device's token, or is closed without one.
	token chan devices.Token
}

// NewDesk returns the desk for the page at url.
func NewDesk(url string, folder devices.Folder) *Desk {
	return &Desk{url: url, devices: folder, applications: make(chan application), guessed: make(chan struct{}, 1)}
}

// Pair waits until a device is confirmed or ctx ends. It calls show with the number that the person must type.
func (d *Desk) Pair(ctx context.Context, code, name string, show func(number string)) (devices.Token, error) {
	name, err := devices.CleanName(name)
	if err != nil {
		return "", err
	}
	ok, lastMiss := d.code.redeem(code)
	if lastMiss {
		select {
		case d.guessed <- struct{}{}:
		default:
		}
	}
	if !ok {
		return "", errBadCode
	}
	ctx, cancel := context.WithTimeout(ctx, confirmTimeout)
	defer cancel()
	number, _ := rand.Int(rand.Reader, big.NewInt(10_000)) // the system's reader does not fail
	applying := application{name: name, number: fmt.Sprintf("%04d", number), gone: ctx.Done(), token: make(chan devices.Token, 1)}
	show(applying.number)
	select {
	case d.applications <- applying:
		if token, confirmed := <-applying.token; confirmed {
			return token, nil
		}
	case <-ctx.Done():
	}
	return "", errNotConfirmed
}

// Run talks to the person until ctx or the input ends. It offers a code at once if no device is paired, and after each Enter.
func (d *Desk) Run(ctx context.Context, in io.Reader, out io.Writer) {
	defer d.code.withdraw()
	lines := readLines(ctx, in)
	var expiry <-chan time.Time
	if paired, _ := d.devices.List(); len(paired) == 0 { // pairing will name any fault of the folder's
		expiry = d.offer(out)
	} else {
		fmt.Fprintln(out, again)
	}
	for {
		var outcome string
		select {
		case _, open := <-lines:
			if !open {
				fmt.Fprintln(out, "This terminal can no longer be read, so no device can be paired. The page is still served.")
				return
			}
			expiry = d.offer(out)
			continue
		case applying := <-d.applications:
			outcome = d.confirm(applying, lines, out)
		case <-expiry:
			outcome = "The code has expired."
		case <-d.guessed:
			outcome = fmt.Sprintf("The code was withdrawn after %d wrong tries.", maxMisses)
		case <-ctx.Done():
			return
		}
		expiry = nil
		fmt.Fprintln(out, outcome, again)
	}
}

func (d *Desk) offer(out io.Writer) (expiry <-chan time.Time) {
	code := d.code.renew()
	link := d.url + "#pair=" + code
	fmt.Fprintf(out, "%sScan this, or open %s\nIts code, %s, works once, for two minutes.\n", drawQR(link), link, code)
	return time.After(codeLifetime)
}

// confirm asks about one device, and returns what came of it in words.
func (d *Desk) confirm(applying application, lines <-chan string, out io.Writer) string {
	defer close(applying.token)
	fmt.Fprintf(out, "\n%q asks to pair. It could then answer for you.\nType the number that it shows, or just Enter to refuse: ", applying.name)
	select {
	case <-applying.gone:
		return "\nNot paired: the device left, or waited too long."
	case line := <-lines:
		if line = strings.TrimSpace(line); line == "" {
			return "Not paired."
		} else if line != applying.number {
			return "Not paired: that device shows another number."
		}
	}
	token, device, err := d.devices.Add(applying.name)
	if err != nil {
		return fmt.Sprintf("Not paired: %v.", err)
	}
	applying.token <- token
	return fmt.Sprintf("Paired %q.", device.Name)
}

// readLines closes the channel when the input ends.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(patientReader{in}); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

// patientReader waits while this process is in the background, where a read of its terminal fails.
type patientReader struct{ io.Reader }

func (r patientReader) Read(p []byte) (int, error) {
	for {
		if n, err := r.Reader.Read(p); !errors.Is(err, syscall.EIO) {
			return n, err
		}
		time.Sleep(time.Second)
	}
}
