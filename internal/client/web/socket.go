package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"

	"github.com/agenttui/agenttui/internal/client/web/devices"
)

const (
	// heartbeat is how often each end says that it is there. A tab that has
	// missed two is asleep or out of reach, and must not count as watching.
	heartbeat = 5 * time.Second
	silence   = 2*heartbeat + 2*time.Second
	// sendTimeout lets the largest screen through a slow network.
	sendTimeout = 30 * time.Second

	maxHelloBytes   = 4 << 10
	maxMessageBytes = 512 << 10
)

// hello is a tab's first message. It has a token, or else asks to pair.
type hello struct {
	Token devices.Token `json:"token"`
	Place string        `json:"place"`
	Pair  *struct {
		Code string `json:"code"`
		Name string `json:"name"`
	} `json:"pair"`
}

// fromTab is any later message. An empty one is a heartbeat.
type fromTab struct {
	// Place is the fragment of the tab's address, when that has changed.
	Place *string `json:"place"`
	Tap   *tap    `json:"tap"`
}

// toTab is a message to a tab. An empty one is a heartbeat.
type toTab struct {
	// Number is for the person to type at the desk, and Token follows once they have.
	Number string        `json:"number,omitempty"`
	Token  devices.Token `json:"token,omitempty"`
	// Refused says why the socket is about to close. With Unpaired, the tab's token is no good.
	Refused  string `json:"refused,omitempty"`
	Unpaired bool   `json:"unpaired,omitempty"`

	Screen *screen `json:"screen,omitempty"`
	Result *result `json:"result,omitempty"`
}

// screen is all that a tab is to show at a place.
type screen struct {
	Place string `json:"place"`
	HTML  string `json:"html"`
	// Waiting counts the sessions that need attention.
	Waiting int `json:"waiting"`
}

// socket is the connection to one tab.
type socket struct{ conn *websocket.Conn }

func (s Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	// Origin has been checked, and against more than Host, which a tunnel may have replaced.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has replied
	}
	defer conn.CloseNow()
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	link := socket{conn}
	conn.SetReadLimit(maxHelloBytes)
	first, err := receive[hello](ctx, link)
	if err != nil {
		return
	}
	go link.beat(ctx)

	if first.Pair != nil {
		err = s.pair(ctx, link, first.Pair.Code, first.Pair.Name)
	} else {
		err = s.show(ctx, link, first)
	}
	if err != nil {
		link.send(ctx, toTab{Refused: sentence(err), Unpaired: errors.Is(err, devices.ErrUnknown)})
	}
	conn.Close(websocket.StatusNormalClosure, "") // unlike CloseNow, this cannot cut the last message off
}

func (s Server) pair(ctx context.Context, link socket, code, name string) error {
	waiting, leave := context.WithCancel(ctx)
	go func() {
		defer leave()
		for range link.messages(ctx) { //nolint:revive // only their end matters
		}
	}()
	token, err := s.Desk.Pair(waiting, code, name, func(number string) { link.send(ctx, toTab{Number: number}) })
	if err == nil {
		link.send(ctx, toTab{Token: token})
	}
	return err
}

func (s Server) show(ctx context.Context, link socket, first hello) error {
	device, err := s.Devices.Admit(first.Token)
	if err != nil {
		return err
	}
	link.conn.SetReadLimit(maxMessageBytes)
	rows := newRows(s.Machines, device)
	rows.watch(ctx, s.Address.URL())
	return (&tab{link: link, device: device, rows: rows, place: first.Place}).run(ctx)
}

func receive[T hello | fromTab](ctx context.Context, s socket) (message T, err error) {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	err = wsjson.Read(ctx, s.conn, &message)
	return message, err
}

// messages has all but the heartbeats. It is closed when the tab has gone, fallen silent or made no sense.
func (s socket) messages(ctx context.Context) <-chan fromTab {
	messages := make(chan fromTab)
	go func() {
		defer close(messages)
		for {
			message, err := receive[fromTab](ctx, s)
			if err != nil {
				return
			}
			if message == (fromTab{}) {
				continue
			}
			select {
			case messages <- message:
			case <-ctx.Done():
				return
			}
		}
	}()
	return messages
}

// send closes the socket if it fails, which the reader then finds.
func (s socket) send(ctx context.Context, message toTab) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // or a screen would be nearly twice as large
	if encoder.Encode(message) != nil || s.conn.Write(ctx, websocket.MessageText, data.Bytes()) != nil {
		s.conn.CloseNow()
	}
}

func (s socket) beat(ctx context.Context) {
	for beats := time.Tick(heartbeat); ; {
		select {
		case <-beats:
			s.send(ctx, toTab{})
		case <-ctx.Done():
			return
		}
	}
}
