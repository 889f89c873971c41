package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Writer adds entries to a recording. It keeps nothing back, so a kill loses no entry that was written.
type Writer struct {
	file *os.File
	size int64
}

// Create starts a recording in a new file that only its owner can read.
func Create(path string, header Header) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists already; remove it, or choose another name", path)
	}
	if err != nil {
		return nil, fmt.Errorf("create the recording: %w", err)
	}
	w := &Writer{file: file}
	header.Format = Format
	if err := writeLine(w, header); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return w, nil
}

// Write adds an entry. If that fails, the file still ends with a whole line.
func (w *Writer) Write(entry Entry) error {
	entry.At = entry.At.UTC() // a time zone would say where the person is
	return writeLine(w, entry)
}

func writeLine[T Header | Entry](w *Writer, value T) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encode a line of the recording: %w", err)
	}
	if _, err := w.file.WriteAt(line.Bytes(), w.size); err != nil {
		return errors.Join(err, w.file.Truncate(w.size))
	}
	w.size += int64(line.Len())
	return nil
}

// Close syncs and closes the file.
func (w *Writer) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }
