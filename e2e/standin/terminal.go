package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/agenttui/agenttui/e2e/steer"
)

const (
	escape     = '\x1b'
	controlC   = '\x03'
	controlD   = '\x04'
	pasteStart = "[200~"
	pasteEnd   = "\x1b[201~"
)

// cooked is the terminal's first state, or nil when there is no terminal.
var cooked *term.State

func takeTerminal() (err error) {
	if cooked, err = term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return fmt.Errorf("take the terminal: %w", err)
	}
	show("\x1b[?2004h")
	return nil
}

func releaseTerminal() {
	if cooked != nil {
		show("\x1b[?2004l\n")
		_ = term.Restore(int(os.Stdin.Fd()), cooked) // the terminal may be gone
	}
}

func show(format string, args ...any) {
	if cooked != nil {
		fmt.Print(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\r\n"))
	}
}

func (c *Claude) readKeys() {
	keys := bufio.NewReader(os.Stdin)
	for {
		key, _, err := keys.ReadRune()
		switch {
		case err != nil:
			return
		case key == controlC, key == controlD:
			c.exit()
		case key == escape && keys.Buffered() == 0:
			c.update(func() { c.interruptLocked(false) })
		case key == escape:
			c.typed(readPaste(keys))
		case c.answerByKey(key):
		case key == '\r':
			c.enter()
		default:
			c.typed(string(key))
		}
	}
}

// readPaste reads the rest of an escape sequence, and returns its text if it is a paste.
func readPaste(keys *bufio.Reader) string {
	if next, _ := keys.Peek(min(len(pasteStart), keys.Buffered())); string(next) != pasteStart {
		_, _ = keys.Discard(keys.Buffered())
		return ""
	}
	var pasted strings.Builder
	for !strings.HasSuffix(pasted.String(), pasteEnd) {
		chunk, err := keys.ReadString('~')
		if err != nil {
			return ""
		}
		pasted.WriteString(chunk)
	}
	return strings.ReplaceAll(pasted.String()[len(pasteStart):pasted.Len()-len(pasteEnd)], "\r", "\n")
}

// answerByKey gives a key to the prompt that is up, if any. Enter picks Yes, as
// it does in Claude Code, which is why nothing may be typed there blindly.
func (c *Claude) answerByKey(key rune) (taken bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.calls {
		if call.phase == steer.Prompting {
			if key == '1' || key == '2' || key == '\r' {
				c.answerLocked(call, key != '2')
				c.registerLocked()
			}
			return true
		}
	}
	return false
}

func (c *Claude) typed(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.draft += text
	show("%s", text)
}

func (c *Claude) enter() {
	c.mu.Lock()
	line := c.draft
	c.draft = ""
	c.mu.Unlock()
	show("\n")
	switch line {
	case "":
	case "/exit":
		c.exit()
	case "/clear":
		check(c.Switch(steer.Switch{Source: "clear"}, nil))
	default:
		c.submit(line)
	}
}
