package pairing

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"rsc.io/qr"

	"github.com/agenttui/agenttui/internal/client/web/devices"
)

// rig is a desk and its terminal, on a fake clock.
type rig struct {
	*Desk
	t    *testing.T
	keys *io.PipeWriter

	mu     sync.Mutex
	screen strings.Builder
}

func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.screen.Write(p)
}

func atDesk(t *testing.T, test func(*rig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		in, keys := io.Pipe()
		defer keys.Close()
		r := &rig{Desk: NewDesk("https://desk.example/", devices.Folder(t.TempDir())), t: t, keys: keys}
		go r.Run(t.Context(), in, r)
		test(r)
	})
}

func (r *rig) written() string {
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.screen.String()
}

func (r *rig) lastCode() string {
	all := regexp.MustCompile(`#pair=(\S+)`).FindAllStringSubmatch(r.written(), -1)
	return all[len(all)-1][1]
}

func (r *rig) enter(line string) { _, _ = io.WriteString(r.keys, line+"\n") }

// pair calls person with the number, once the desk has asked for it.
func (r *rig) pair(ctx context.Context, code string, person func(number string)) error {
	_, err := r.Pair(ctx, code, "Pixel", func(number string) {
		go func() {
			synctest.Wait()
			person(number)
		}()
	})
	return err
}

func (r *rig) want(err, wantErr error, said string, paired int) {
	r.t.Helper()
	if all, _ := r.devices.List(); !errors.Is(err, wantErr) || !strings.Contains(r.written(), said) || len(all) != paired {
		r.t.Errorf("got %v and %d devices, want %v and %d, and %q in:\n%s", err, len(all), wantErr, paired, said, r.written())
	}
}

func TestACodeWorksOnceHoweverItIsTyped(t *testing.T) {
	atDesk(t, func(r *rig) {
		code := r.lastCode()
		time.Sleep(codeLifetime - time.Second)
		typed := strings.NewReplacer("-", " ", "o", "0", "i", "1").Replace(strings.ToLower(code))
		r.want(r.pair(r.t.Context(), typed, r.enter), nil, `Paired "Pixel"`, 1)
		r.want(r.pair(r.t.Context(), code, r.enter), errBadCode, "", 1)
		r.want(r.pair(r.t.Context(), "", r.enter), errBadCode, "", 1)
	})
}

func TestACodeEndsWithItsTimeTheNextOneOrTheTerminal(t *testing.T) {
	atDesk(t, func(r *rig) {
		code := r.lastCode()
		time.Sleep(codeLifetime)
		r.want(r.pair(r.t.Context(), code, r.enter), errBadCode, "has expired", 0)

		r.enter("")
		code = r.lastCode()
		r.enter("")
		latest := r.lastCode()
		r.want(r.pair(r.t.Context(), code, r.enter), errBadCode, "", 0)

		r.keys.Close()
		synctest.Wait()
		r.want(r.pair(r.t.Context(), latest, r.enter), errBadCode, "can no longer be read", 0)
	})
}

func TestSilenceOrADeviceThatLeavesPairsNothing(t *testing.T) {
	atDesk(t, func(r *rig) {
		r.want(r.pair(r.t.Context(), r.lastCode(), func(string) {}), errNotConfirmed, "waited too long", 0)

		r.enter("")
		r.want(r.pair(r.t.Context(), r.lastCode(), func(string) { r.enter("") }), errNotConfirmed, "Not paired.", 0)

		r.enter("")
		ctx, leave := context.WithCancel(r.t.Context())
		var shown string
		err := r.pair(ctx, r.lastCode(), func(number string) { shown = number; leave() })
		r.enter(shown)
		r.want(err, errNotConfirmed, "the device left", 0)
	})
}

func TestTheDrawingHasEachModuleOfTheLinksCode(t *testing.T) {
	atDesk(t, func(r *rig) {
		want, err := qr.Encode("https://desk.example/#pair="+r.lastCode(), qr.L)
		lines := strings.Split(r.written(), plain+"\n")
		if lines = lines[:len(lines)-1]; err != nil || 2*len(lines) < want.Size+2*quietZone {
			r.t.Fatalf("%v in:\n%s", err, r.written())
		}
		for y := range 2 * len(lines) {
			for x, drawn := range strings.Split(lines[y/2], "\x1b")[1:] {
				isGlyph := y%2 == 1 && strings.HasSuffix(drawn, "▄")
				if dark := strings.Contains(drawn, "48;5;16m") != isGlyph; dark != want.Black(x-quietZone, y-quietZone) {
					r.t.Fatalf("the module at %d, %d is wrong in:\n%s", x, y, r.written())
				}
			}
		}
	})
}
