package review

import (
	"slices"

	"github.com/agenttui/agenttui/ui/internal/page"
)

// keptParts is how many parts stay laid out. Each has at least one row, and most have dozens.
const keptParts = 256

// resize sets the room that the document is drawn in.
func (d *document) resize(layout page.Layout, height int) {
	if d.height = height; layout != d.layout {
		d.layout, d.laid, d.at.row = layout, nil, 0
	}
}

// part returns a part's items, laid out. Each has at least one row.
func (d *document) part(ref partRef) []item {
	if items, found := d.laid[ref]; found {
		return items
	}
	if d.laid == nil || len(d.laid) >= keptParts {
		d.laid = map[partRef][]item{}
	}
	d.laid[ref] = d.layOut(ref)
	return d.laid[ref]
}

// beside returns the next part, or the previous one.
func (d *document) beside(ref partRef, by int) (next partRef, found bool) {
	switch ref.part += by; {
	case ref.part < 0 && ref.file > 0:
		return partRef{ref.file - 1, d.files[ref.file-1].parts() - 1}, true
	case ref.part == d.files[ref.file].parts():
		return partRef{ref.file + 1, 0}, ref.file+1 < len(d.files)
	default:
		return ref, ref.part >= 0
	}
}

// step returns the next row, or the previous one.
func (d *document) step(s spot, by int) (next spot, found bool) {
	next, items := s, d.part(s.partRef)
	if next.row += by; next.row >= 0 && next.row < len(items[s.item].rows) {
		return next, true
	}
	if next.item += by; next.item < 0 || next.item == len(items) {
		if next.partRef, found = d.beside(s.partRef, by); !found {
			return s, false
		}
		if items, next.item = d.part(next.partRef), 0; by < 0 {
			next.item = len(items) - 1
		}
	}
	if next.row = 0; by < 0 {
		next.row = len(items[next.item].rows) - 1
	}
	return next, true
}

// walk returns up to so many rows on one side of a spot, nearest first.
func (d *document) walk(from spot, by, count int) (spots []spot) {
	for range count {
		next, found := d.step(from, by)
		if !found {
			break
		}
		spots, from = append(spots, next), next
	}
	return spots
}

// window returns the rows in view. It fills the view from above when the end is near.
func (d *document) window() []spot {
	if len(d.files) == 0 || d.height <= 0 {
		return nil
	}
	above := d.walk(d.at, -1, min(d.y, d.height-1))
	below := d.walk(d.at, 1, d.height-1-len(above))
	above = d.walk(d.at, -1, d.height-1-len(below))
	d.y = len(above)
	slices.Reverse(above)
	return slices.Concat(above, []spot{d.at}, below)
}

// progress returns how far through the document the cursor is, from 0 to 1. It goes by bytes, since rows are not counted.
func (d *document) progress() float64 {
	f := d.file()
	before := f.offset
	if d.at.part > 0 {
		block := f.blocks[d.at.part-1]
		before += block.Offset + block.Bytes*(d.item().index+1)/block.Count
	}
	return float64(before) / float64(max(d.size, 1))
}
