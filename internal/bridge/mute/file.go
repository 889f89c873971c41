package mute

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const maxFileBytes = 4 << 20

// file is the path of a JSON list of mutes. With no file, or an empty one, there are none.
type file string

func (f file) read() ([]model.Mute, error) {
	var mutes []model.Mute
	data, err := safefile.ReadFile(string(f), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields() // without a later release's field, a mute would cover too much
		if err = decoder.Decode(&mutes); err == nil && !json.Valid(data) {
			err = errors.New("text follows the list")
		}
	}
	for i := 0; i < len(mutes) && err == nil; i++ {
		mutes[i], err = tidy(mutes[i])
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the mutes in %s (%s); mend or delete the file, then run `agenttui bridge stop`", f, err.Error())
	}
	return mutes, nil
}

func (f file) write(mutes []model.Mute) error {
	data, _ := json.MarshalIndent(mutes, "", "  ") // it has only text
	if err := safefile.Replace(string(f), append(data, '\n')); err != nil {
		return fmt.Errorf("save the mutes: %w", err)
	}
	return nil
}
