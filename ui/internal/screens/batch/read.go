package batch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
)

const (
	readsAtOnce = 8
	// maxBytes is the most that one request may hold. More could not be read through among others.
	maxBytes = 64 << 10
)

var errTooLong = errors.New("it is too long to show among others")

// reading is the whole of an item's request. The zero value is for one that was not read.
type reading struct {
	// detail has only what is shown, and sum is the same for two that look the same.
	detail *model.Detail
	sum    [sha256.Size]byte
	folder string
}

// group is the items that are listed beneath one request, or beneath none.
type group struct {
	detail *model.Detail
	items  []*Item
}

func (c *confirmation) readAll() tea.Cmd {
	requests := slices.DeleteFunc(c.included(), func(item *Item) bool { return item.Request == nil })
	return sideBySide(requests, readsAtOnce, c.readOne, func() { c.groups, c.stage = grouped(c.included()), asking })
}

func (c *confirmation) readOne(item *Item, next func() tea.Cmd) tea.Cmd {
	if c.closed || item.out != "" {
		return next()
	}
	client, id := c.Env.Store.Machine(item.Row.Machine).Client, item.Request.ID
	return loop.Call(c.Env.Loop, func(ctx context.Context) (reading, error) { return read(ctx, client, id) }, func(got reading, err error) tea.Cmd {
		switch item.read = got; {
		case c.setup.WhyNotRead == nil || item.out != "":
		case errors.Is(err, errTooLong):
			item.out = err.Error()
		case err != nil:
			item.out = "it could not be read: " + err.Error()
		default:
			item.out = c.setup.WhyNotRead(got.detail)
		}
		return next()
	})
}

func read(ctx context.Context, client *bridgeclient.Client, id model.RequestID) (reading, error) {
	detail, err := client.Detail(ctx, id)
	if err != nil {
		return reading{}, err
	}
	content := detail.Content.Readable()
	folder := content.Cwd
	// These differ between sessions that ask the same thing. The folder is listed for each, and an approval covers none of the rest.
	content.Cwd, content.Description, content.Grants, content.Paths, content.CanStop = "", "", nil, nil, false
	detail.ID, detail.Payload, detail.Content = "", nil, content
	encoded, err := json.Marshal(detail)
	if err != nil {
		return reading{}, err
	}
	if len(encoded) > maxBytes {
		return reading{}, errTooLong
	}
	return reading{&detail, sha256.Sum256(encoded), folder}, nil
}

// grouped puts together the items whose requests look the same. It does not go
// by their digests, since the same edit can make another diff in another folder.
func grouped(items []*Item) (groups []group) {
	places := map[[sha256.Size]byte]int{}
	for _, item := range items {
		at, known := places[item.read.sum]
		if !known {
			at, groups = len(groups), append(groups, group{detail: item.read.detail})
			places[item.read.sum] = at
		}
		groups[at].items = append(groups[at].items, item)
	}
	return groups
}
