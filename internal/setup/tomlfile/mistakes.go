package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/model"
)

// Mistakes collects what is wrong with one file.
type Mistakes struct {
	Path string
	// Text is the file as [Text] returns it.
	Text string
	list []mistake
}

type mistake struct {
	line       int
	key, cause string
}

// Add notes a mistake in a key.
func (m *Mistakes) Add(line int, key, cause string) {
	m.list = append(m.list, mistake{line, key, cause})
}

// AddStop notes the mistake at which the decoder stopped.
func (m *Mistakes) AddStop(stop *toml.DecodeError, cause string) {
	line, _ := stop.Position()
	// After a syntax error the decoder names no key, so the line itself is shown.
	m.Add(line, cmp.Or(strings.Join(stop.Key(), "."), fmt.Sprintf("%+q", strings.Split(m.Text, "\n")[line-1])), cause)
}

// Err returns a line for each mistake, in the file's order, or nil if there is none.
func (m *Mistakes) Err() error {
	slices.SortFunc(m.list, func(a, b mistake) int { return cmp.Or(a.line-b.line, cmp.Compare(a.key, b.key)) })
	var errs []error
	for _, each := range m.list {
		errs = append(errs, fmt.Errorf("%s:%d: %s: %s", m.Path, each.line, model.Line(each.key), model.Line(each.cause)))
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
