package model

// Page is a phone page that `agenttui web` serves.
type Page struct {
	// URL is where a device opens it. It holds no credential.
	URL string `json:"url"`
	// Devices are the names of those that have it open now, sorted.
	Devices []string `json:"devices,omitempty"`
}
