package bridge

import "cmp"

// arrival is the way by which a report came.
type arrival int

const (
	notYet arrival = iota
	onTime
	late
)

// maxArrivals is how many reports are remembered at least. A hook gives up on
// its call within seconds, so the copy in the spool is never far behind.
const maxArrivals = 4096

// arrivals remembers recent reports by their nonce, since a hook that gives up
// cannot know whether its call got through, and the bridge may get both. Its
// zero value is ready, and its methods need the service's lock.
type arrivals struct {
	recent, older map[string]arrival
}

func (a *arrivals) note(nonce string, by arrival) {
	const maxNonceBytes = 64
	if nonce == "" || len(nonce) > maxNonceBytes {
		return
	}
	if a.recent == nil || len(a.recent) >= maxArrivals {
		a.recent, a.older = map[string]arrival{}, a.recent
	}
	a.recent[nonce] = by
}

func (a *arrivals) of(nonce string) arrival { return cmp.Or(a.recent[nonce], a.older[nonce]) }
