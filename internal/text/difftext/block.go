package difftext

import "strconv"

const (
	// blockLines and blockBytes are where a block ends. They bound the work between two frames.
	blockLines, blockBytes = 32, 16 << 10
	// replacedLines is how far a block goes on to keep removed lines with the ones that replace them.
	replacedLines = 160
	// maxBlocks is about the most blocks that a diff has. A longer one gets longer blocks, which bounds its memory.
	maxBlocks   = 2000
	leastDigits = 4
)

// Block is a run of a diff's lines that are read and drawn together.
type Block struct {
	start reader
	// Count is its number of lines, Bytes their size, and Offset the size of all those before.
	Count, Bytes, Offset int
	// Digits is the width of the largest line number in the whole diff.
	Digits int
}

// Blocks divides a diff, and keeps nothing of it but where each block starts.
// The path chooses the colours until a header in the diff names another.
func Blocks(path, patch string) []Block {
	var blocks []Block
	largest, leastBytes := 0, len(patch)/maxBlocks
	for r := (reader{rest: patch, path: path}); r.rest != ""; {
		block := Block{start: r, Offset: len(patch) - len(r.rest)}
		for replacing, full := false, false; r.rest != "" && !full; {
			line := r.next()
			block.Count, block.Bytes = block.Count+1, len(block.start.rest)-len(r.rest)
			largest = max(largest, line.Old, line.New)
			replacing = line.Kind == Removed || replacing && (line.Kind == Added || line.Kind == Other)
			enough := r.path != block.start.path || block.Count >= replacedLines || block.Count >= blockLines && !replacing
			full = block.Bytes >= blockBytes || block.Bytes >= leastBytes && enough
		}
		blocks = append(blocks, block)
	}
	for i := range blocks {
		blocks[i].Digits = max(len(strconv.Itoa(largest)), leastDigits)
	}
	return blocks
}

// Path is the file that the block starts in.
func (b Block) Path() string { return b.start.path }

// Previous is the kind of the line before the block.
func (b Block) Previous() Kind { return b.start.last.Kind }

// Lines reads the block.
func (b Block) Lines() []Line {
	lines := make([]Line, b.Count)
	for i := range lines {
		lines[i] = b.start.next()
	}
	return lines
}
