package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/model"
)

// These keep the message readable when the file is something else altogether.
const (
	maxListed     = 20
	maxKeyRunes   = 100
	maxCauseRunes = 600
)

// Mistakes collects what is wrong with one file.
type Mistakes struct {
	Path string
	// Text is the file as [Text] returns it.
	Text     string
	list     []mistake
	unlisted int
}

type mistake struct {
	line       int
	key, cause string
}

// Add notes a mistake in a key.
func (m *Mistakes) Add(line int, key, cause string) {
	if m.IsFull() {
		m.unlisted++
		return
	}
	m.list = append(m.list, mistake{line, shorten(key, maxKeyRunes), shorten(cause, maxCauseRunes)})
}

// IsFull reports whether further mistakes are only counted.
func (m *Mistakes) IsFull() bool { return len(m.list) == maxListed }

func shorten(text string, runes int) string {
	if start := fmt.Sprintf("%.*s", runes, text); start != text {
		return start + "..."
	}
	return text
}

// AddStop notes the mistake at which the decoder stopped. cause is for one that does not come from how the text was saved or pasted.
func (m *Mistakes) AddStop(stop *toml.DecodeError, cause string) {
	line, column := stop.Position()
	text := strings.Split(m.Text, "\n")[line-1]
	if len(stop.Key()) > 0 {
		m.Add(line, strings.Join(stop.Key(), "."), cause)
		return
	}
	// After a syntax error the decoder names no key, so the line itself is shown.
	m.Add(line, fmt.Sprintf("%+q", text), cmp.Or(causeInText(text, column, stop.Error()), cause))
}

// causeInText explains what an editor or a web page has put in a line. The decoder names only a character's first byte.
func causeInText(line string, column int, message string) string {
	at, _ := utf8.DecodeRuneInString(line[min(column-1, len(line)):])
	switch {
	case !utf8.ValidString(line), strings.Contains(line, "\x00"):
		return "the file is in another encoding; save it as UTF-8"
	case strings.HasPrefix(line, `{\rtf`):
		return "the file is rich text; save it as plain text"
	case strings.Contains(message, "invalid escape"):
		return `in double quotes, write a backslash as \\`
	case strings.ContainsAny(line, "“”„‘’") && (column > len(line) || unicode.Is(unicode.Quotation_Mark, at) && at > unicode.MaxASCII):
		return `has a curly quote, as a word processor writes; type " in its place`
	case at <= unicode.MaxASCII || at == utf8.RuneError:
		return ""
	case !unicode.IsPrint(at):
		return fmt.Sprintf("has the invisible character %U, as text copied from a page can; type the line again", at)
	default:
		return fmt.Sprintf("has %#U outside quotes", at)
	}
}

// Err returns a line for each mistake, in the file's order, or nil if there is none.
func (m *Mistakes) Err() error {
	slices.SortFunc(m.list, func(a, b mistake) int { return cmp.Or(a.line-b.line, cmp.Compare(a.key, b.key)) })
	var errs []error
	for _, each := range m.list {
		errs = append(errs, fmt.Errorf("%s:%d: %s: %s", m.Path, each.line, model.Line(each.key), model.Line(each.cause)))
	}
	if m.unlisted > 0 {
		errs = append(errs, fmt.Errorf("%s: and %d more", m.Path, m.unlisted))
	}
	return errors.Join(errs...)
}

// DidYouMean asks about the name that a word is a slip for. If there is none, it returns otherwise.
func DidYouMean(word string, names []string, otherwise string) string {
	distance := func(name string) int { return levenshtein.ComputeDistance(strings.ToLower(word), name) }
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) > len(word)/3+1 {
		return otherwise
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}
