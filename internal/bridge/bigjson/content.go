package bigjson

import (
	"bytes"
	"crypto/rand"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

// pieceSize is how much of a long text is encoded at once.
const pieceSize = 64 << 10

// WriteContent writes content as JSON a piece at a time, which encoding/json
// cannot do. It encodes the content with a marker in place of each long text, and
// then writes the texts where the markers are.
func WriteContent(out io.Writer, content model.Content) error {
	marker := rand.Text()
	var long []string
	for _, text := range detachTexts(&content) {
		if len(*text) > pieceSize {
			long, *text = append(long, *text), marker
		}
	}
	outline, err := Marshal(content)
	if err != nil {
		return err
	}
	for i, between := range bytes.Split(outline, []byte(marker)) {
		if _, err := out.Write(between); err != nil {
			return err
		}
		if i < len(long) {
			if err := writeText(out, long[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// detachTexts returns the texts that can be long, in the order of their JSON.
// They can be changed without changing the value that content was copied from.
func detachTexts(content *model.Content) []*string {
	texts := []*string{&content.Command, &content.Text}
	if content.File != nil {
		file := *content.File
		content.File, file.Edits = &file, slices.Clone(file.Edits)
		if file.Body != nil {
			file.Body = new(*file.Body)
			texts = append(texts, file.Body)
		}
		for i := range file.Edits {
			texts = append(texts, &file.Edits[i].Old, &file.Edits[i].New)
		}
	}
	texts = append(texts, &content.Patch)
	content.Fields = slices.Clone(content.Fields)
	for i := range content.Fields {
		texts = append(texts, &content.Fields[i].Value)
	}
	return texts
}

// writeText writes text as the inside of a JSON string.
func writeText(out io.Writer, text string) error {
	var quoted bytes.Buffer
	for text != "" {
		end := min(len(text), pieceSize)
		for limit := end + utf8.UTFMax; end < min(len(text), limit) && !utf8.RuneStart(text[end]); {
			end++
		}
		quoted.Reset()
		if err := encodeTo(&quoted, text[:end]); err != nil {
			return err
		}
		if _, err := out.Write(quoted.Bytes()[1 : quoted.Len()-1]); err != nil {
			return err
		}
		text = text[end:]
	}
	return nil
}
