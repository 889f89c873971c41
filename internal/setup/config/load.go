package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("read the config: %w", err)
	}
	found := mistakes{path: path, text: asText(data)}
	file := document{Config: Default()}
	err = toml.NewDecoder(strings.NewReader(found.text)).DisallowUnknownFields().Decode(&file)
	found.addDecoding(err)
	file.validate(&found)
	if err := found.err(); err != nil {
		return Config{}, err
	}
	return file.Config, nil
}

// asText follows a byte order mark. Files that a release has opened must keep
// opening, so it also allows a second mark, a stray byte after UTF-16, and CR.
func asText(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 is replaced, and is no error
	trimmed := strings.TrimSuffix(strings.TrimLeft(string(text), "\ufeff"), "\ufffd")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(trimmed)
}
