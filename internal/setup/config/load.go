package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
	"github.com/agenttui/agenttui/internal/sys/filewatch"
)

// Load reads the file at path. A missing file is [Default]. An error names the
// file, line and key of each mistake.
func Load(path string) (Config, error) {
	data, err := tomlfile.Read(path)
	return fromFile(path, data, err)
}

// Watch yields what [Load] returns: at once, and again whenever the file's
// meaning or its mistake changes, until ctx ends.
func Watch(ctx context.Context, path string) iter.Seq2[Config, error] {
	return func(yield func(Config, error) bool) {
		var last Config
		var lastMistake string // never empty after the first reading
		for data, err := range filewatch.Contents(ctx, path, tomlfile.Read) {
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
	found := mistakesIn(path, data)
	file := document{Config: Default()}
	err = toml.NewDecoder(strings.NewReader(found.Text)).DisallowUnknownFields().Decode(&file)
	found.addDecoding(err)
	file.validate(&found)
	if err := found.Err(); err != nil {
		return Config{}, err
	}
	return file.Config, nil
}
