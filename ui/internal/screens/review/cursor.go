package review

import "slices"

// margin is how many rows stay in view beyond the cursor.
const margin = 4

// ready reports whether there is anything to move in. Nothing can be laid out before the first drawing.
func (d *document) ready() bool { return len(d.files) > 0 && d.layout.Theme != nil }

// move takes the cursor to the next item, or the previous one. In an item too tall for the view, it goes half a view at a time.
func (d *document) move(by int) {
	if !d.ready() {
		return
	}
	from, moved, reach := d.at, 0, max(d.height/2, 1)
	for found := true; found && moved < reach && (moved == 0 || d.at.row > 0); {
		if d.at, found = d.step(d.at, by); found {
			moved++
		}
	}
	if d.at.row > 0 && moved < reach && d.y+moved < d.height { // the last item is all in view
		d.at, moved = from, 0
	}
	keep := min(margin, (d.height-1)/2)
	if by > 0 {
		d.y = min(d.y+moved, max(d.y, d.height-1-keep))
	} else {
		d.y = max(d.y-moved, min(d.y, keep))
	}
}

// scroll moves the view by some rows, and the cursor with it.
func (d *document) scroll(rows int) {
	if !d.ready() || rows == 0 {
		return
	}
	count := max(rows, -rows)
	if spots := d.walk(d.at, rows/count, count); len(spots) > 0 {
		d.at = spots[len(spots)-1]
	}
}

func (d *document) toEnd() {
	if d.ready() {
		last := partRef{len(d.files) - 1, d.files[len(d.files)-1].parts() - 1}
		items := d.part(last)
		d.at, d.y = spot{last, len(items) - 1, len(items[len(items)-1].rows) - 1}, d.height
	}
}

// toFile brings a file's heading to the top of the view, if there is such a file.
func (d *document) toFile(index int) (found bool) {
	if found = index >= 0 && index < len(d.files); found {
		d.at, d.y = spot{partRef: partRef{file: index}}, 0
	}
	return found
}

// toUnviewed goes to the next file that has yet to be viewed, looking on from the start if need be.
func (d *document) toUnviewed() (found bool) {
	later := slices.Concat(d.files[d.at.file+1:], d.files[:d.at.file])
	next := slices.IndexFunc(later, func(f *file) bool { return !f.viewed && !f.absent })
	return next >= 0 && d.toFile((d.at.file+1+next)%len(d.files))
}

// seek goes to the nearest wanted item on one side, and lays out none of what it passes.
func (d *document) seek(by int, wanted func(item) bool) (found bool) {
	for ref, more := d.at.partRef, len(d.files) > 0; more; ref, more = d.beside(ref, by) {
		items := d.files[ref.file].items(ref.part)
		i := 0
		if ref == d.at.partRef {
			i = d.at.item + by
		} else if by < 0 {
			i = len(items) - 1
		}
		for ; i >= 0 && i < len(items); i += by {
			if wanted(items[i]) {
				d.at, d.y = spot{partRef: ref, item: i}, min(margin, d.height/3)
				return true
			}
		}
	}
	return false
}
