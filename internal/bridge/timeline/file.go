package timeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

const (
	// maxAddedLines and maxAddedBytes bound what is added to the file before it is written afresh.
	maxAddedLines = maxTurns
	maxAddedBytes = 2 << 20
	// maxReadBytes is more than any file that this package writes. Of a larger one, the end is read.
	maxReadBytes = 64 << 20
	// maxCursor is centuries away. A later one is damage, and the next could overflow.
	maxCursor = 1 << 53
)

var errNeedsRewrite = errors.New("the file has grown too long, or is not as it was left")

// line is one line of the file. It replaces the look before it, or the turn with the same id.
type line struct {
	Look *look `json:"look,omitempty"`
	Turn *item `json:"turn,omitempty"`
}

// file is a file of JSON lines, so that damage costs only the lines that it touches. It is for one goroutine at a time.
type file struct {
	path string
	// size is what this process last left the file at. It is zero at first, so each bridge starts with a compact file.
	size                   int64
	addedLines, addedBytes int
}

// read visits each line that can be read, and counts the others.
func (f *file) read(visit func(line)) (damaged int, err error) {
	in, info, err := safefile.Open(f.path)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	data, err := io.ReadAll(io.NewSectionReader(in, max(info.Size()-maxReadBytes, 0), maxReadBytes))
	for text := range bytes.Lines(data) {
		var stored line
		switch {
		case len(bytes.TrimSpace(text)) == 0:
		case json.Unmarshal(text, &stored) != nil || !stored.isWhole():
			damaged++
		default:
			visit(stored)
		}
	}
	return damaged, err
}

func (l line) isWhole() bool {
	// A time can be read that cannot be written, and would then fail every listing.
	if _, err := json.Marshal(l); err != nil || l.Look != nil && l.Look.Through > maxCursor {
		return false
	}
	if turn := l.Turn; turn != nil {
		return turn.Cursor <= maxCursor && turn.ID != "" && turn.Kind != "" && turn.Session != "" && !turn.Time.IsZero()
	}
	return l.Look != nil
}

// setAside moves a file that cannot be read out of the way of the next write, and says where it went.
func (f *file) setAside() string {
	aside := f.path + ".unreadable"
	if err := os.Rename(f.path, aside); err != nil {
		return "Nor can it be moved aside."
	}
	return "It is kept as " + aside + "."
}

// add appends lines. After any failure the file needs [file.replace].
func (f *file) add(lines []line) error {
	data, err := encode(lines)
	if err != nil {
		return err
	}
	f.addedLines, f.addedBytes = f.addedLines+len(lines), f.addedBytes+len(data)
	if info, err := os.Stat(f.path); err != nil || f.size == 0 || info.Size() != f.size || f.addedLines > maxAddedLines || f.addedBytes > maxAddedBytes {
		return errNeedsRewrite
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	f.size += int64(len(data))
	return errors.Join(err, out.Close())
}

// replace writes the file in one step, so that a crash leaves the old one or the new.
func (f *file) replace(lines []line) error {
	data, err := encode(lines)
	if err == nil {
		err = safefile.Replace(f.path, data)
	}
	if err != nil {
		return fmt.Errorf("save the timeline: %w", err)
	}
	*f = file{path: f.path, size: int64(len(data))}
	return nil
}

func encode(lines []line) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, next := range lines {
		if err := encoder.Encode(next); err != nil {
			return nil, err
		}
	}
	return data.Bytes(), nil
}
