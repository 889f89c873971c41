package scene

import (
	"context"
	"html"
	"net/http"
	"regexp"
	"strings"
	"time"

	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"
)

var shownDigest = regexp.MustCompile(`data-shown="(\w+)"`)

// Tab speaks to the page's socket as its script does, with no browser and so with no guard on its taps.
type Tab struct {
	scene    *Scene
	conn     *websocket.Conn
	messages chan TabMessage
	// Screen is the HTML of the latest one that a step has read.
	Screen string
}

// TabMessage is what the server sends, and when it came off the socket.
type TabMessage struct {
	At                     time.Time `json:"-"`
	Number, Token, Refused string
	Unpaired               bool
	Screen                 *struct{ HTML string }
	Result                 *TapResult
}

// TapResult is what came of a tap.
type TapResult struct {
	Text string
	Done bool
}

// Dial opens a socket, and says nothing on it.
func (p *Page) Dial() *Tab {
	s := p.Desk.scene
	s.tb.Helper()
	origin := http.Header{"Origin": {strings.TrimSuffix(p.URL, "/")}}
	conn, _, err := websocket.Dial(s.tb.Context(), p.URL+"socket", &websocket.DialOptions{HTTPHeader: origin}) //nolint:bodyclose // Dial closes it
	s.check(err)
	conn.SetReadLimit(-1)
	t := &Tab{scene: s, conn: conn, messages: make(chan TabMessage, 1<<10)}
	s.tb.Cleanup(t.Close)
	go t.read(s.tb.Context())
	return t
}

// Pair pairs a device, and returns its token.
func (p *Page) Pair(name string) string {
	p.Desk.scene.tb.Helper()
	tab := p.Dial().Send(Fields{"pair": Fields{"code": p.PairingCode(), "name": name}})
	p.Confirm(name, tab.Want("a number", func(m TabMessage) bool { return m.Number != "" }).Number)
	return tab.Want("a token", func(m TabMessage) bool { return m.Token != "" }).Token
}

// Open opens the page at a place, such as "request=ID", or at the list with none.
func (p *Page) Open(token, place string) *Tab {
	p.Desk.scene.tb.Helper()
	return p.Dial().Send(Fields{"token": token, "place": place})
}

// read answers each heartbeat with one of its own.
func (t *Tab) read(ctx context.Context) {
	defer close(t.messages)
	for {
		var message TabMessage
		if wsjson.Read(ctx, t.conn, &message) != nil {
			return
		}
		if message == (TabMessage{}) {
			_ = wsjson.Write(ctx, t.conn, Fields{}) // the next read finds a failure
			continue
		}
		message.At = time.Now()
		t.messages <- message
	}
}

// Send sends a message, if the socket is still open.
func (t *Tab) Send(message Fields) *Tab {
	_ = wsjson.Write(t.scene.tb.Context(), t.conn, message) // a later step finds a failure
	return t
}

// Close drops the connection, as a network would.
func (t *Tab) Close() { t.conn.CloseNow() }

// Want passes over messages until one is as wanted, and returns it.
func (t *Tab) Want(what string, ok func(TabMessage) bool) TabMessage {
	t.scene.tb.Helper()
	for giveUp := time.After(Patience); ; {
		select {
		case message, open := <-t.messages:
			if !open {
				t.scene.tb.Fatalf("the socket closed before %s; the screen was %.3000s", what, t.Screen)
			}
			if message.Screen != nil {
				t.Screen = message.Screen.HTML
			}
			if ok(message) {
				return message
			}
		case <-giveUp:
			t.scene.tb.Fatalf("no %s came; the screen is %.3000s", what, t.Screen)
		}
	}
}

// WantText waits for a screen with this text.
func (t *Tab) WantText(text string) *Tab {
	t.scene.tb.Helper()
	if shows := func(TabMessage) bool { return strings.Contains(html.UnescapeString(t.Screen), text) }; !shows(TabMessage{}) {
		t.Want("screen with "+text, shows)
	}
	return t
}

// WantClosed waits until the server has closed the socket, and returns all that it had sent that no step has read.
func (t *Tab) WantClosed() (unread []TabMessage) {
	t.scene.tb.Helper()
	for giveUp := time.After(Patience); ; {
		select {
		case message, open := <-t.messages:
			if !open {
				return unread
			}
			unread = append(unread, message)
		case <-giveUp:
			t.scene.tb.Fatalf("the socket is still open, after %+v", unread)
		}
	}
}

// Tap waits for a screen that can be answered, and returns the message for a tap on it.
// The page follows the bridge, so it may still show a question as it was before its hook held it.
func (t *Tab) Tap(action, text string) Fields {
	t.scene.tb.Helper()
	shown := shownDigest.FindStringSubmatch(t.WantText(`data-shown="`).Screen)
	return Fields{"tap": Fields{"action": action, "shown": shown[1], "text": text}}
}

// Result waits for what came of the next tap. It is nil if the socket closes first.
func (t *Tab) Result() *TapResult {
	t.scene.tb.Helper()
	for giveUp := time.After(Patience); ; {
		select {
		case message, open := <-t.messages:
			if !open || message.Result != nil {
				return message.Result
			}
		case <-giveUp:
			t.scene.tb.Fatal("nothing came of a tap")
		}
	}
}

// WantResult waits for what came of the next tap, and checks it.
func (t *Tab) WantResult(done bool, text string) *Tab {
	t.scene.tb.Helper()
	result := t.Want("result", func(m TabMessage) bool { return m.Result != nil }).Result
	if result.Done != done || !strings.Contains(result.Text, text) {
		t.scene.tb.Fatalf("the tap came to %+v, want done %v with %q", result, done, text)
	}
	return t
}
