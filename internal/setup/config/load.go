package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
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
	return tomlfile.Watch(ctx, path, fromFile)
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
