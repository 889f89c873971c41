package layout

// density chooses the layout. The zero value follows the rows.
type density struct {
	// crowded says that the rows did not fit the roomy layout in the last drawing.
	crowded bool
	// chosen says that the person asked for a layout, and wanted that it was the dense one.
	chosen, wanted bool
}

func (d *density) dense() bool {
	if d.chosen {
		return d.wanted
	}
	return d.crowded
}

// toggle goes to the other layout. Going back to the one that the rows call for follows them again.
func (d *density) toggle() {
	d.wanted = !d.dense()
	d.chosen = d.wanted != d.crowded
}
