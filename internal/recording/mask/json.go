package mask

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

// maxDepth leaves a document that is too deep for the bridge too deep for it still.
const maxDepth = 2 * model.MaxReportDepth

// place is where in a document a value is.
type place struct {
	// field is the nearest object key above it.
	field string
	depth int
	// isData says that it is within a tool's input or output, or a field that we do
	// not know. A field's name says nothing there: a "version" could be a password.
	isData bool
}

// eventName is the place of a hook's own name for its event.
var eventName = place{field: "hook_event_name", depth: 1}

// Data masks a payload, a registry entry or a line of a transcript. What is not JSON becomes one mask.
func (m *Masker) Data(data []byte) []byte {
	switch {
	case len(data) == 0:
		return nil
	case !json.Valid(data):
		return []byte(m.token(string(data)))
	default:
		return m.document(data, place{})
	}
}

// document needs valid JSON. It goes by tokens, to keep the order of members and any that are there twice.
func (m *Masker) document(data []byte, at place) []byte {
	w := &walker{Masker: m, in: json.NewDecoder(bytes.NewReader(data))}
	w.in.UseNumber()
	w.value(at)
	return w.out.Bytes()
}

type walker struct {
	*Masker
	in  *json.Decoder
	out bytes.Buffer
}

func (w *walker) value(at place) {
	if at.depth > maxDepth {
		var rest json.RawMessage
		_ = w.in.Decode(&rest) // the document is valid
		w.quote(w.token(string(rest)))
		return
	}
	switch token, _ := w.in.Token(); token := token.(type) {
	case json.Delim:
		w.members(token, at)
	case string:
		if at.isData || !w.known.isStructure(at, token) {
			token = w.maskedString(at, token)
		}
		w.quote(token)
	case json.Number:
		w.out.WriteString(w.maskedNumber(at, token))
	case bool:
		w.out.WriteString(strconv.FormatBool(token))
	default:
		w.out.WriteString("null")
	}
}

func (w *walker) maskedNumber(at place, number json.Number) string {
	switch {
	case !at.isData && w.known.isMeasure(at.field, number):
		return string(number)
	case !at.isData && w.known.timeFields[at.field]:
		return "-1" // any mask would read as a time
	default:
		return w.number(string(number))
	}
}

func (w *walker) maskedString(at place, text string) string {
	// An event whose name begins in lower case is taken for another agent's.
	if first, _ := utf8.DecodeRuneInString(text); at == eventName && text != "" && !unicode.IsLower(first) {
		return strings.ToUpper(w.token(text))
	}
	// Old versions of Claude Code have only these words to tell one notification from another.
	for _, phrase := range noticePhrases {
		if at == (place{field: "message", depth: 1}) && strings.Contains(text, phrase) {
			return w.token(text) + " " + phrase
		}
	}
	return w.text(text, at.depth)
}

func (w *walker) members(opening json.Delim, at place) {
	w.out.WriteString(opening.String())
	at.depth++
	for first := true; w.in.More(); first = false {
		if !first {
			w.out.WriteByte(',')
		}
		if opening == '{' {
			w.value(w.key(at))
		} else {
			w.value(at)
		}
	}
	closing, _ := w.in.Token()
	delimiter, _ := closing.(json.Delim)
	w.out.WriteString(delimiter.String())
}

// key passes on a member's name, and returns the place of its value. A name that
// we do not know is masked as text is, since answers are keyed by their questions.
func (w *walker) key(at place) place {
	token, _ := w.in.Token()
	at.field, _ = token.(string)
	if w.known.fields[at.field] {
		w.quote(at.field)
	} else {
		w.quote(w.text(at.field, at.depth))
	}
	w.out.WriteByte(':')
	at.isData = at.isData || !w.known.fields[at.field] || w.known.dataFields[at.field]
	return at
}

func (w *walker) quote(text string) {
	encoder := json.NewEncoder(&w.out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	w.out.Truncate(w.out.Len() - len("\n"))
}

// isStructure reports whether a string is an event's or a built-in tool's name, a value of an enumeration, a version or a time.
func (v vocabulary) isStructure(at place, text string) bool {
	switch {
	case at == eventName:
		return v.events[text] || v.newEvent.MatchString(text)
	case v.namingFields[at.field]:
		return v.values[text] || v.isOfKnownWords(text)
	case v.enumeratedFields[at.field]:
		return v.values[text]
	case v.versionFields[at.field]:
		return v.version.MatchString(text)
	case v.timeFields[at.field]:
		at, err := time.Parse(time.RFC3339Nano, text)
		return err == nil && isRecent(at) && len(text) <= len(time.RFC3339Nano)
	default:
		return false
	}
}

// isOfKnownWords lets through a new name such as "task_paused", which a bug report needs and which can hide nothing.
func (v vocabulary) isOfKnownWords(name string) bool {
	const maxWords = 5
	if !v.name.MatchString(name) {
		return false
	}
	words := v.word.FindAllString(name, -1)
	for _, word := range words {
		if !v.words[strings.ToLower(word)] {
			return false
		}
	}
	return len(words) <= maxWords
}

// isMeasure reports whether a number is a count of tokens or a time.
func (v vocabulary) isMeasure(field string, number json.Number) bool {
	const maxCount = 10_000_000
	n, err := number.Int64()
	switch {
	case err != nil || n < 0:
		return false
	case v.timeFields[field]:
		return n == 0 || isRecent(time.UnixMilli(n)) || isRecent(time.Unix(n, 0))
	default:
		return v.countFields[field] && n < maxCount
	}
}

func isRecent(at time.Time) bool { return at.Year() >= 2020 && at.Year() < 2100 }
