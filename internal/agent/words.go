package agent

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// maxWordsBytes bounds what JSON is laid out as, which can be far longer than the JSON: each line repeats the keys above it.
const maxWordsBytes = 64 << 10

// Words returns text with the JSON that it begins with, if any, laid out as labelled lines.
func Words(text string) string {
	const maxValues = 2000
	var out strings.Builder
	for values := 0; model.IsEnvelope(text); values++ {
		value, rest, whole := cutValue(strings.TrimLeft(text, " \t\r\n\ufeff"))
		walker := fieldWalker{limit: maxWordsBytes}
		walker.walk(strings.NewReader(value), "", 0)
		for _, field := range walker.fields {
			out.WriteString(field.Label + ": " + field.Value + "\n")
		}
		if out.Len() >= maxWordsBytes || values == maxValues {
			return out.String() + "[… the rest is left out]"
		}
		if !whole {
			out.WriteString("[… the JSON breaks off here]\n")
		}
		text = strings.TrimLeft(rest, "\r\n")
	}
	if text == "" {
		return strings.TrimSuffix(out.String(), "\n")
	}
	return out.String() + text
}

// cutValue takes the JSON that text begins with. Where that breaks off, as after `head`, the rest begins with a whole line.
func cutValue(text string) (value, rest string, whole bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(new(json.RawMessage))
	if err == nil {
		return text[:decoder.InputOffset()], text[decoder.InputOffset():], true
	}
	broken, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return text, "", false
	}
	at := min(max(1, int(broken.Offset)-1), len(text))
	if start := strings.LastIndexByte(text[:at], '\n'); start >= 0 {
		return text[:start], text[start:], false
	}
	value, rest, _ = strings.Cut(text, "\n")
	return value, rest, false
}

// Tagged returns what is in the first element with this tag.
func Tagged(text, tag string) string {
	_, inner, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// Untagged returns what is in the element that text begins with, or else the text.
func Untagged(text string) string {
	tag := OpeningTag(text)
	if tag == "" {
		return text
	}
	_, inner, _ := strings.Cut(text, ">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return strings.TrimSpace(inner)
}
