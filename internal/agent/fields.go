package agent

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Fields flattens a tool's JSON arguments into labelled values, in the order
// they were written, leaving out the top-level keys in shown. Nested values get
// labels such as "labels[0].name", so that no JSON reaches the screen.
func Fields(input json.RawMessage, shown ...string) []model.Field {
	walker := fieldWalker{shown: shown}
	walker.walk(bytes.NewReader(input), "", 0)
	return walker.fields
}

type fieldWalker struct {
	decoder *json.Decoder
	shown   []string
	fields  []model.Field
	// limit, if set, ends the walk once the fields have that many bytes.
	limit, bytes int
}

// walk adds the fields of a JSON text, which may be one that a string of another holds.
func (w *fieldWalker) walk(text io.Reader, label string, depth int) {
	outer := w.decoder
	w.decoder = json.NewDecoder(text)
	w.decoder.UseNumber()
	w.value(label, depth)
	w.decoder = outer
}

// value reads one JSON value, and reports whether the input is still well formed.
func (w *fieldWalker) value(label string, depth int) bool {
	if depth > model.MaxReportDepth {
		w.add(label, "(nested too deeply to show)")
		return w.skip()
	}
	token, err := w.decoder.Token()
	if err != nil {
		return false
	}
	switch token := token.(type) {
	case json.Delim:
		return w.members(label, token == '{', depth)
	case nil:
		if depth > 0 {
			w.add(label, "(none)")
		}
	case string:
		if model.IsEnvelope(token) && json.Valid([]byte(token)) {
			w.walk(strings.NewReader(token), label, depth+1)
		} else {
			w.add(label, token)
		}
	default:
		w.add(label, fmt.Sprint(token))
	}
	return true
}

func (w *fieldWalker) members(label string, isObject bool, depth int) bool {
	if !w.decoder.More() && depth > 0 {
		w.add(label, "(empty)")
	}
	for i := 0; w.decoder.More(); i++ {
		if w.limit > 0 && w.bytes >= w.limit {
			return false
		}
		member := fmt.Sprintf("%s[%d]", label, i)
		if isObject {
			key, err := w.decoder.Token()
			if err != nil {
				return false
			}
			if member = fmt.Sprint(key); label != "" {
				member = label + "." + member
			}
		}
		if depth == 0 && slices.Contains(w.shown, member) {
			if !w.skip() {
				return false
			}
		} else if !w.value(member, depth+1) {
			return false
		}
	}
	_, err := w.decoder.Token()
	return err == nil
}

func (w *fieldWalker) skip() bool { return w.decoder.Decode(new(json.RawMessage)) == nil }

func (w *fieldWalker) add(label, value string) {
	if label == "" {
		label = "input"
	}
	w.fields, w.bytes = append(w.fields, model.Field{Label: label, Value: value}), w.bytes+len(label)+len(value)
}

// Fingerprint returns a [model.Call] fingerprint. It ignores key order and
// spacing, and the top-level keys in ignored.
func Fingerprint(tool string, input json.RawMessage, ignored ...string) string {
	fields := Fields(input, ignored...)
	lines := make([]string, len(fields))
	for i, field := range fields {
		lines[i] = fmt.Sprintf("%d:%s%d:%s", len(field.Label), field.Label, len(field.Value), field.Value)
	}
	slices.Sort(lines)
	sum := sha256.New()
	sum.Write([]byte(tool))
	for _, line := range lines {
		sum.Write([]byte("\x00" + line))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
