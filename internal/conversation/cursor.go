package conversation

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// sampleBytes is how much of a file a cursor vouches for, at the file's start and before its own place.
const sampleBytes = 1 << 10

// cursor names the start of a line. Beside the offset it has a hash of the file's name
// and of samples of its bytes, so it fits no other file, and not this one once it is rewritten.
func (f *file) cursor(offset int64) model.Cursor {
	sum := fnv.New64a()
	sum.Write([]byte(f.Name()))
	sum.Write(f.readInto(nil, 0, min(offset, sampleBytes)))
	sum.Write(f.readInto(nil, max(0, offset-sampleBytes), offset))
	return model.Cursor(fmt.Sprintf("%d-%x", offset, sum.Sum64()))
}

// offsetOf returns the place of a cursor that still fits the file.
func (f *file) offsetOf(cursor model.Cursor) (int64, bool) {
	digits, _, _ := strings.Cut(string(cursor), "-")
	offset, err := strconv.ParseInt(digits, 10, 64)
	return offset, err == nil && offset <= f.size && f.cursor(offset) == cursor
}
