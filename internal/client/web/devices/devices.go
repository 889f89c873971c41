// Package devices keeps the devices that are paired with the page.
//
// Each is one file, named by the hash of its token. So the folder holds no
// credential, revoking is deleting, and processes share it with no lock.
package devices

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	maxNameLength = 40
	maxFileBytes  = 4 << 10
	idLength      = 8
	suffix        = ".json"
)

// ErrUnknown is returned for a token that was never given out, or has been revoked.
var ErrUnknown = errors.New("this device has been revoked, or was never paired")

// Token is a device's credential. Only the device keeps it.
type Token string

// Device is one paired browser.
type Device struct {
	// ID is the start of its token's hash.
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Paired time.Time `json:"paired"`
	// Seen is when it last opened the page.
	Seen time.Time `json:"seen"`
	path string
}

// stored is a device's file. The file's own time says when it was seen.
type stored struct {
	Name   string    `json:"name"`
	Paired time.Time `json:"paired"`
}

// Folder is where the devices are kept. It need not exist.
type Folder string

// CleanName returns a name as it would be kept, or why it cannot be one.
func CleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	switch {
	case name == "":
		return "", errors.New("give the device a name")
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", fmt.Errorf("the name is too long: the limit is %d characters", maxNameLength)
	case model.Line(name) != name:
		return "", errors.New("the name has a character that cannot be shown")
	default:
		return name, nil
	}
}

// Add pairs a device under a name from [CleanName]. One that is taken gets a number, since the log tells devices apart by name.
func (f Folder) Add(name string) (Token, Device, error) {
	others, err := f.List()
	if err != nil {
		return "", Device{}, err
	}
	free := name
	for n := 2; slices.ContainsFunc(others, func(d Device) bool { return strings.EqualFold(d.Name, free) }); n++ {
		free = fmt.Sprintf("%s %d", name, n)
	}
	token := Token(rand.Text())
	data, _ := json.Marshal(stored{Name: free, Paired: time.Now().Truncate(time.Second)}) // it has only text and a time
	if err = os.MkdirAll(string(f), 0o700); err == nil {
		err = safefile.Replace(f.path(token), append(data, '\n'))
	}
	if err != nil {
		return "", Device{}, fmt.Errorf("save the device: %w", err)
	}
	device, err := read(f.path(token))
	return token, device, err
}

// Admit returns the device that has this token, and notes that it was seen.
func (f Folder) Admit(token Token) (Device, error) {
	_ = os.Chtimes(f.path(token), time.Time{}, time.Now()) // a disk that takes no write locks nobody out
	return read(f.path(token))
}

// List returns every device, in the order of their pairing. One whose file is damaged has no name, and can still be revoked.
func (f Folder) List() ([]Device, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list the devices: %w", err)
	}
	var all []Device
	for _, entry := range entries {
		if hash, found := strings.CutSuffix(entry.Name(), suffix); !found || len(hash) != hex.EncodedLen(sha256.Size) {
			continue
		}
		if device, err := read(filepath.Join(string(f), entry.Name())); !errors.Is(err, ErrUnknown) {
			all = append(all, device)
		}
	}
	slices.SortFunc(all, func(a, b Device) int { return cmp.Or(a.Paired.Compare(b.Paired), cmp.Compare(a.Name, b.Name)) })
	return all, nil
}

// Find returns the device with this name, in any letter case, or else the one whose id starts so.
func (f Folder) Find(name string) (Device, error) {
	all, err := f.List()
	if err != nil {
		return Device{}, err
	}
	found := slices.DeleteFunc(slices.Clone(all), func(d Device) bool { return !strings.EqualFold(d.Name, name) })
	if len(found) == 0 {
		found = slices.DeleteFunc(all, func(d Device) bool { return !strings.HasPrefix(d.ID, name) })
	}
	switch len(found) {
	case 0:
		return Device{}, fmt.Errorf("no device has the name or id %q; `agenttui web devices` lists them", name)
	case 1:
		return found[0], nil
	default:
		return Device{}, fmt.Errorf("%q could be any of %d devices; give the whole id", name, len(found))
	}
}

func (f Folder) path(token Token) string {
	hash := sha256.Sum256([]byte(token))
	return filepath.Join(string(f), hex.EncodeToString(hash[:])+suffix)
}

// Check returns [ErrUnknown] once the device has been revoked.
func (d Device) Check() error {
	_, err := os.Stat(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrUnknown
	}
	return err
}

// Revoke locks the device out, in every process and after a crash too.
func (d Device) Revoke() error {
	if err := os.Remove(d.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("revoke %s: %w", d.ID, err)
	}
	return safefile.Sync(filepath.Dir(d.path))
}

func read(path string) (Device, error) {
	device := Device{ID: filepath.Base(path)[:idLength], path: path}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return device, ErrUnknown
	}
	var file stored
	data, readErr := safefile.ReadFile(path, maxFileBytes)
	if err = cmp.Or(err, readErr); err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err == nil && file.Name == "" {
		err = errors.New("it has no name")
	}
	if err != nil {
		return device, fmt.Errorf("cannot read device %s (%w); revoke it, and pair again", device.ID, err)
	}
	device.Name, device.Paired, device.Seen = file.Name, file.Paired, info.ModTime().Truncate(time.Second)
	return device, nil
}
