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

// MergePages returns one page for each URL, in the order given, with all of its devices.
// Each bridge whose rows a page shows reports that page.
func MergePages(pages []Page) []Page {
	var merged []Page
	for _, page := range pages {
		at := slices.IndexFunc(merged, func(p Page) bool { return p.URL == page.URL })
		if at < 0 {
			at, merged = len(merged), append(merged, Page{URL: page.URL})
		}
		devices := slices.Concat(merged[at].Devices, page.Devices)
		slices.Sort(devices)
		merged[at].Devices = slices.Compact(devices)
	}
	return merged
}
