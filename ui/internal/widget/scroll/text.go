package scroll

// exactUpTo is the most lines that a text may have and still be laid out whole.
const exactUpTo = 4000

// Text is painted lines, in blocks. A long text is laid out a block at a time,
// so that its cost depends on what is visible and not on its length.
type Text []*Block

// Block is a run of lines that are laid out together.
type Block struct {
	lay   func() []string
	lines []string
	// count is a guess until the block has been laid out once.
	count   int
	counted bool
}

// Lines returns a text of lines that are laid out already.
func Lines(lines ...string) Text {
	if len(lines) == 0 {
		return nil
	}
	return Text{{lines: lines, count: len(lines), counted: true}}
}

// Later returns a block of about guess lines, which lay is called for whenever they are needed.
func Later(guess int, lay func() []string) *Block { return &Block{lay: lay, count: max(guess, 1)} }

func (b *Block) laidOut() []string {
	if b.lines == nil && (b.count > 0 || !b.counted) {
		b.lines = b.lay()
		b.count, b.counted = len(b.lines), true
	}
	return b.lines
}

// exactCount lays the block out if that is the only way to know.
func (b *Block) exactCount() int {
	if !b.counted {
		b.laidOut()
	}
	return b.count
}

func (b *Block) release() {
	if b.lay != nil {
		b.lines = nil
	}
}

// Len returns the number of lines. For a long text that is a guess, and guessed says so.
func (t Text) Len() (lines int, guessed bool) {
	if lines, guessed = t.sum(); guessed && lines <= exactUpTo {
		for _, block := range t {
			block.exactCount()
		}
		return t.sum()
	}
	return lines, guessed
}

func (t Text) sum() (lines int, guessed bool) {
	for _, block := range t {
		lines, guessed = lines+block.count, guessed || !block.counted
	}
	return lines, guessed
}

// Head lays out the first lines of a text, and says whether it has more than limit.
func (t Text) Head(limit int) (lines []string, cut bool) {
	for _, block := range t {
		if lines = append(lines, block.laidOut()...); len(lines) > limit {
			return lines[:limit], true
		}
	}
	return lines, false
}
