package model

import "slices"

// Page is a phone page that `agenttui web` serves.
type Page struct {
	// URL is where a device opens it. It holds no credential.
	URL string `json:"url"`
	// Devices are the names of those that have it open now, sorted.
	Devices []string `json:"devices,omitempty"`
}

// Equal reports whether two pages have the same address and the same devices.
func (p Page) Equal(other Page) bool {
	return p.URL == other.URL && slices.Equal(p.Devices, other.Devices)
}
