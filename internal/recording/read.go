package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

// Recording is a file that has been read and checked.
type Recording struct {
	Header  Header
	Entries []Entry
	// Warnings say what is missing from it.
	Warnings []string
}

// Read reads a whole recording. A last line that was cut short is left out, with
// a warning. Any other damage is an error that names the line.
func Read(file io.Reader) (Recording, error) {
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return Recording{}, err
	}
	var r Recording
	input := &values{rest: text, line: 1}
	if r.Header, err = readHeader(input); err != nil {
		return Recording{}, fmt.Errorf("line %d: %w", input.line, err)
	}
	known := references{processes: map[int]bool{}, hooks: map[int]bool{}}
	for input.more() {
		entry := Entry{Line: input.line}
		err := decodeNext(input, &entry)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("line %d is cut short, and is left out", entry.Line))
			return r, nil
		}
		if err == nil {
			err = known.check(entry)
		} else if _, notHeader := readHeader(&values{rest: input.rest}); notHeader == nil {
			err = errors.New("another recording begins here; give each a file of its own")
		}
		if err != nil {
			return Recording{}, fmt.Errorf("line %d: %w", entry.Line, err)
		}
		r.Entries = append(r.Entries, entry)
	}
	switch stop := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Kind == KindStop }); {
	case stop < 0:
		r.Warnings = append(r.Warnings, fmt.Sprintf("it ends after line %d with no stop entry: the recorder was killed, or the file was cut short", r.lastLine()))
	case r.Entries[stop].Missed > 0:
		r.Warnings = append(r.Warnings, fmt.Sprintf("the recorder missed %d hooks", r.Entries[stop].Missed))
	}
	return r, nil
}

func (r Recording) lastLine() int {
	if len(r.Entries) == 0 {
		return 1
	}
	return r.Entries[len(r.Entries)-1].Line
}

func readHeader(values *values) (Header, error) {
	const notOurs = "this is not a recording made by `agenttui record`"
	if !values.more() {
		return Header{}, errors.New(notOurs + ": it is empty")
	}
	// A later format may have other fields, so its number is read alone.
	var header Header
	var number struct {
		Format int `json:"agenttui_recording"`
	}
	switch err := json.NewDecoder(bytes.NewReader(values.rest)).Decode(&number); {
	case err != nil && !errors.As(err, new(*json.UnmarshalTypeError)):
		return header, fmt.Errorf(notOurs+": %w", err)
	case number.Format < 1:
		return header, errors.New(notOurs + `: it does not begin with a header that has "agenttui_recording"`)
	case number.Format > Format:
		return header, fmt.Errorf("the recording is in format %d, and this agenttui reads format %d; upgrade it", number.Format, Format)
	}
	return header, decodeNext(values, &header)
}

// values is the JSON values that are left of a file. One may span lines, as after jq.
type values struct {
	rest []byte
	line int
}

// more moves to the start of the next value, and reports whether there is one.
func (v *values) more() bool {
	v.skip(len(v.rest) - len(bytes.TrimLeft(v.rest, " \t\r\n\ufeff")))
	return len(v.rest) > 0
}

func (v *values) skip(length int) {
	v.line, v.rest = v.line+bytes.Count(v.rest[:length], []byte("\n")), v.rest[length:]
}

func decodeNext[T Header | Entry](v *values, into *T) error {
	// With the last line feed gone, a string that was cut short reads as such.
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimRight(v.rest, "\r\n")))
	decoder.DisallowUnknownFields() // a misspelt field would change the replay in silence
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fmt.Errorf("an entry is a JSON object, and this is a JSON %s", wrong.Value)
		}
		return fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) && bytes.Contains(v.rest, []byte("\n{")) {
		return errors.New("the entry is not closed")
	}
	if err == nil {
		v.skip(int(decoder.InputOffset()))
	}
	return err
}

// references are the numbers that earlier entries have introduced.
type references struct{ processes, hooks map[int]bool }

func (r references) check(e Entry) error {
	_, knownAgent := agents.Lookup(e.Agent)
	_, hasRegistry := agents.Ability[agent.Relister](e.Agent)
	needsAgent := e.Kind == KindHook || e.Kind == KindTranscript || e.Kind == KindRegistry || e.Agent != ""
	needsProcess := e.Kind == KindHook || e.Kind == KindRegistry || e.Kind == KindExit
	switch {
	case !slices.Contains([]Kind{KindProcess, KindHook, KindEnding, KindRegistry, KindTranscript, KindExit, KindStop}, e.Kind):
		return fmt.Errorf("%q is no kind of entry", e.Kind)
	case e.At.IsZero():
		return errors.New(`the entry has no time in "at"`)
	case needsAgent && !knownAgent:
		return fmt.Errorf("this agenttui knows no agent %q", e.Agent)
	case e.Kind == KindRegistry && !hasRegistry:
		return fmt.Errorf("%s has no registry", e.Agent)
	case needsProcess && !r.processes[e.Process]:
		return fmt.Errorf("no earlier line introduces process %d", e.Process)
	case e.Kind == KindProcess && r.processes[e.Process]:
		return fmt.Errorf("process %d is introduced twice", e.Process)
	case e.Kind == KindEnding && !r.hooks[e.Hook]:
		return fmt.Errorf("no earlier line has hook %d", e.Hook)
	case e.Ending != nil && !slices.Contains(model.Outcomes(), e.Ending.Outcome):
		return fmt.Errorf("%q is no outcome", e.Ending.Outcome)
	case e.Kind == KindTranscript && e.Session == "":
		return errors.New("the line of a transcript names no session")
	case strings.ContainsRune(strings.Join(e.Args, ""), 0):
		return errors.New("an argument has a NUL in it")
	case e.Kind == KindProcess:
		r.processes[e.Process] = true
	case e.Kind == KindHook:
		r.hooks[e.Hook] = true
	}
	return nil
}
