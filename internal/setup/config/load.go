package config

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/internal/sys/filewatch"
)

// Load reads the file at path. A missing file is [Default]. An error names the
// file, line and key of each mistake.
func Load(path string) (Config, error) {
	data, err := os.ReadFile(path)
	return fromFile(path, data, err)
}

// Watch yields what [Load] returns: at once, and again whenever the file's
// meaning or its mistake changes, until ctx ends.
func Watch(ctx context.Context, path string) iter.Seq2[Config, error] {
	return func(yield func(Config, error) bool) {
		var last Config
		var lastMistake string
		for data, err := range filewatch.Contents(ctx, path) {
			config, err := fromFile(path, data, err)
			if reflect.DeepEqual(config, last) && fmt.Sprint(err) == lastMistake {
				continue
			}
			if last, lastMistake = config, fmt.Sprint(err); !yield(config, err) {
				return
			}
		}
	}
}

func fromFile(path string, data []byte, err error) (Config, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Config{}, fmt.Errorf("read the config: %w", err)
	}
	return parse(path, data)
}

// BadBinding is the error for a line of [keys] that the dashboard finds wrong,
// in the form of those from [Load].
func BadBinding(path, action string, cause error) error {
	data, _ := os.ReadFile(path) // if it has gone since, only the line is lost
	return &mistake{path, lineOf(asUTF8(data), []string{keysTable, action}), keysTable + "." + action, cause}
}

// mistake is one thing wrong with the file.
type mistake struct {
	path  string
	line  int
	key   string
	cause error
}

func (m *mistake) Error() string {
	if m.key == "" {
		return fmt.Sprintf("%s:%d: %v", m.path, m.line, m.cause)
	}
	return fmt.Sprintf("%s:%d: %s: %v", m.path, m.line, m.key, m.cause)
}

func parse(path string, data []byte) (Config, error) {
	data = asUTF8(data)
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		return Config{}, syntaxMistake(path, data, err)
	}

	config := Default()
	var mistakes []*mistake
	check := func(err error, key ...string) {
		if err != nil {
			mistakes = append(mistakes, &mistake{path, lineOf(data, key), strings.Join(key, "."), err})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		bindings, isTable := document[key].(map[string]any)
		if key != keysTable || !isTable {
			check(config.set(key, document[key]), key)
			continue
		}
		for _, action := range slices.Sorted(maps.Keys(bindings)) {
			check(config.bind(action, bindings[action]), key, action)
		}
	}
	if len(mistakes) > 0 {
		return Config{}, inFileOrder(mistakes)
	}
	return config, nil
}

func inFileOrder(mistakes []*mistake) error {
	slices.SortStableFunc(mistakes, func(a, b *mistake) int { return cmp.Compare(a.line, b.line) })
	errs := make([]error, len(mistakes))
	for i, m := range mistakes {
		errs[i] = m
	}
	return errors.Join(errs...)
}

func syntaxMistake(path string, data []byte, err error) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := syntax.Position()
	var text []byte
	if lines := bytes.Split(data, []byte("\n")); line >= 1 && line <= len(lines) {
		text = lines[line-1]
	}
	key, hint := diagnose(string(text))
	return &mistake{path, line, key, errors.New(strings.TrimPrefix(syntax.Error(), "toml: ") + hint)}
}
