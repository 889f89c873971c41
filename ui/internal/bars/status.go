package bars

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

// length is how much the header's status says of the phone page.
type length int

const (
	whole length = iota // web: Pixel, iPad  ● connected
	brief               // ● web: Pixel +1
	least               // ● web(2)
)

// The room for the names of devices.
const wholeNames, briefName = 32, 10

// status ends the header. It says whether a phone page is served, and how the connections stand.
func (b *Bars) status(l length) string {
	live, lost, all := b.Store.Count()
	web := b.web(l)
	var connection string
	switch {
	case live == all && web != "" && l != whole:
		return b.Theme.Good.Paint("●") + " " + web + " "
	case live == all:
		connection = b.Theme.Good.Paint("●") + b.Theme.Muted.Paint(" connected")
	case lost == 0:
		connection = b.Theme.Muted.Paint("○ connecting")
	case live == 0:
		connection = b.Theme.Bad.Paint("○ offline")
	default:
		connection = b.Theme.Bad.Paint(fmt.Sprintf("○ %d of %d machines", live, all))
	}
	if web == "" || l == least {
		return connection + " "
	}
	return web + "  " + connection + " "
}

// web names the devices that have a phone page open. It is empty if none is served.
func (b *Bars) web(l length) string {
	pages := b.Store.Pages()
	if len(pages) == 0 {
		return ""
	}
	var devices []string
	for _, page := range pages {
		devices = append(devices, page.Devices...)
	}
	slices.Sort(devices)
	devices = slices.Compact(devices)
	switch {
	case len(devices) == 0:
		return b.Theme.Muted.Paint("web on")
	case l == least:
		return b.Theme.Accent.Paint(fmt.Sprintf("web(%d)", len(devices)))
	case l == brief:
		return b.Theme.Accent.Paint("web: " + deviceNames(devices, briefName))
	default:
		return b.Theme.Accent.Paint("web: " + deviceNames(devices, wholeNames))
	}
}

// deviceNames lists them all if they fit, and otherwise names the first and counts the rest.
func deviceNames(devices []string, width int) string {
	if all := paint.Line(strings.Join(devices, ", ")); len(devices) == 1 || paint.Width(all) <= width {
		return paint.Cut(all, width)
	}
	return fmt.Sprintf("%s +%d", paint.Cut(paint.Line(devices[0]), width), len(devices)-1)
}
