package pairing

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"strings"
	"sync"
	"time"
)

const (
	codeLifetime = 2 * time.Minute
	maxMisses    = 5
	// codeLength gives 50 bits, and is short enough to type in an app that a QR code cannot open.
	codeLength = 10
)

// One error covers every bad code, so that a stranger cannot tell whether any is on offer.
var errBadCode = errors.New("that code is wrong, used or expired; press Enter where `agenttui web` runs for a new one")

// code is the one pairing code that is on offer, if any. It is safe for concurrent use.
type code struct {
	mu      sync.Mutex
	text    string
	expires time.Time
	misses  int
}

// renew replaces the code, and returns it as it is shown.
func (c *code) renew() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The wall clock, unlike the monotonic one, runs on while a laptop sleeps.
	c.text, c.expires, c.misses = rand.Text()[:codeLength], time.Now().Round(0).Add(codeLifetime), 0
	return c.text[:codeLength/2] + "-" + c.text[codeLength/2:]
}

func (c *code) withdraw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = ""
}

// redeem uses the code up if this is it. lastMiss says that this was one wrong try too many, which has withdrawn it.
func (c *code) redeem(typed string) (ok, lastMiss bool) {
	// A code has no 0, 1 or 8, so those were meant as letters.
	typed = strings.NewReplacer("-", "", "0", "O", "1", "I", "8", "B").Replace(strings.ToUpper(strings.Join(strings.Fields(typed), "")))
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.text == "" || !time.Now().Before(c.expires) {
		return false, false
	}
	ok = subtle.ConstantTimeCompare([]byte(typed), []byte(c.text)) == 1
	if !ok {
		c.misses++
	}
	if lastMiss = c.misses == maxMisses; ok || lastMiss {
		c.text = ""
	}
	return ok, lastMiss
}
