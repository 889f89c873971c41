// Package bigjson encodes a request that can be megabytes long, without the
// several whole copies of it that encoding/json would make.
package bigjson

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"

	"github.com/agenttui/agenttui/model"
)

// Marshal is json.Marshal without the escaping of HTML, which makes a page of it much longer.
func Marshal[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	err := encodeTo(&text, value)
	return text.Bytes(), err
}

func encodeTo[T any](text *bytes.Buffer, value T) error {
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	text.Truncate(text.Len() - len("\n"))
	return nil
}

// WriteDetail writes a detail as JSON, a piece at a time.
func WriteDetail(out io.Writer, detail model.Detail) error {
	// These two fields hide the detail's own, and are left out.
	small, err := Marshal(struct {
		model.Detail
		Content *struct{} `json:"content,omitempty"`
		Payload *struct{} `json:"payload,omitempty"`
	}{Detail: detail})
	if err != nil {
		return err
	}
	write := func(text []byte) error {
		_, err := out.Write(text)
		return err
	}
	if err := errors.Join(write(bytes.TrimSuffix(small, []byte("}"))), write([]byte(`,"content":`)), WriteContent(out, detail.Content), write([]byte(`,"payload":"`))); err != nil {
		return err
	}
	payload := base64.NewEncoder(base64.StdEncoding, out)
	_, err = payload.Write(detail.Payload)
	return errors.Join(err, payload.Close(), write([]byte(`"}`)))
}

// Length returns how many bytes a function writes, for a reader that has to be told first.
func Length(write func(io.Writer) error) (int, error) {
	var count byteCount
	err := write(&count)
	return int(count), err
}

type byteCount int

func (c *byteCount) Write(data []byte) (int, error) {
	*c += byteCount(len(data))
	return len(data), nil
}
