package store

// Reconnection tells whoever reads from a machine when to try again what failed, or went stale, while it was lost.
// The zero value is ready to use.
type Reconnection struct {
	// connections is the link's count as it was last seen, if seen.
	connections int
	seen        bool
}

// Happened reports whether a machine is live, and has been lost since the last call that found it so, or since the first.
func (r *Reconnection) Happened(s *Store, machine string) bool {
	link := s.link(machine)
	if r.seen && !link.live {
		return false
	}
	happened := r.seen && r.connections != link.connections
	r.connections, r.seen = link.connections, true
	return happened
}
