package tty

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/ui/internal/lazy"
)

// answerTimeout is all that a silent terminal costs. Lip Gloss would wait 5 s.
const answerTimeout = 150 * time.Millisecond

// Nearly every terminal answers the second question, which ends the wait on one
// that ignores the first.
const askBackground, askAttributes = "\x1b]11;?\x1b\\", "\x1b[c"

var (
	backgroundAnswer = lazy.Regexp(`\]11;rgba?:([[:xdigit:]]{2})[[:xdigit:]]*/([[:xdigit:]]{2})[[:xdigit:]]*/([[:xdigit:]]{2})`)
	attributesAnswer = lazy.Regexp(`\[\?[0-9;]*c`)
)

// IsLight reports whether the terminal's background is known to be light.
func IsLight(in, out *os.File) bool {
	return isLight(ask(in, out), os.Getenv("COLORFGBG"))
}

func isLight(answer []byte, colorFgBg string) bool {
	match := backgroundAnswer().FindSubmatch(answer)
	if match == nil {
		return strings.HasSuffix(colorFgBg, ";15") || strings.HasSuffix(colorFgBg, ";7")
	}
	var luma float64
	for i, weight := range [...]float64{0.299, 0.587, 0.114} {
		level, _ := strconv.ParseUint(string(match[i+1]), 16, 8)
		luma += weight * float64(level)
	}
	return luma > 127
}

func ask(in, out *os.File) []byte {
	fd := int(in.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return nil
	}
	defer func() { _ = term.Restore(fd, state) }()
	if _, err := out.WriteString(askBackground + askAttributes); err != nil {
		return nil
	}
	var answer []byte
	var chunk [256]byte
	deadline := time.Now().Add(answerTimeout)
	for !attributesAnswer().Match(answer) && readable(fd, deadline) {
		n, err := in.Read(chunk[:])
		if err != nil {
			break
		}
		answer = append(answer, chunk[:n]...)
	}
	return answer
}

// readable uses select, because poll does not work on macOS's terminals.
func readable(fd int, deadline time.Time) bool {
	for time.Now().Before(deadline) {
		var set unix.FdSet
		set.Set(fd)
		timeout := unix.NsecToTimeval(time.Until(deadline).Nanoseconds())
		if n, err := unix.Select(fd+1, &set, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
	return false
}
