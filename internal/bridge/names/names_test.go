package names_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/names"
	"github.com/agenttui/agenttui/model"
)

func key(id any) model.SessionKey {
	return model.SessionKey{Agent: "claude", ID: model.SessionID(fmt.Sprint(id))}
}

func noRow(model.SessionKey) bool { return false }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, folder string) *names.List {
	t.Helper()
	list, err := names.Open(folder)
	must(t, err)
	return list
}

func TestANameLastsUntilItIsTakenBack(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	list := open(t, folder)
	must(t, errors.Join(list.Set(key("a"), "first", noRow), list.Set(key("a"), " -ログイン 🎉 ", noRow), list.Set(key("b"), "b", noRow), list.Set(key("b"), " ", noRow)))
	for _, list := range []*names.List{list, open(t, folder)} {
		if a, b, other := list.Of(key("a")), list.Of(key("b")), list.Of(model.SessionKey{Agent: "codex", ID: "a"}); a != "-ログイン 🎉" || b != "" || other != "" {
			t.Errorf("the names are %q, %q and %q", a, b, other)
		}
	}
}

func TestANameThatWouldNotShowAsWrittenIsRefused(t *testing.T) {
	t.Parallel()
	list := open(t, t.TempDir())
	kept := strings.Repeat("é", names.MaxLength)
	must(t, list.Set(key("a"), kept, noRow))
	for _, name := range []string{kept + "x", "a\nb", "a\tb", "\x1b]0;x\a", "a\u202eb", "\xff", `{"name":"x"}`} {
		if err := list.Set(key("a"), name, noRow); !errors.Is(err, model.ErrInvalid) || model.Line(err.Error()) != err.Error() || list.Of(key("a")) != kept {
			t.Errorf("%q gave %q, and left %q", name, err, list.Of(key("a")))
		}
	}
}

func TestTheOldestNameWithNoRowGivesWay(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	var full []map[string]string
	for i := range 1000 {
		full = append(full, map[string]string{"agent": "claude", "id": fmt.Sprint(i), "name": "old"})
	}
	data, err := json.Marshal(full)
	must(t, errors.Join(err, os.WriteFile(filepath.Join(folder, "names.json"), data, 0o600)))
	must(t, open(t, folder).Set(key("new"), "new", func(k model.SessionKey) bool { return k == key(0) }))
	list := open(t, folder)
	if got := fmt.Sprintf("%q", []string{list.Of(key(0)), list.Of(key(1)), list.Of(key(2)), list.Of(key("new"))}); got != `["old" "" "old" "new"]` {
		t.Errorf("the names are %s", got)
	}
}

func TestADamagedFileIsNotWrittenOver(t *testing.T) {
	t.Parallel()
	for _, damaged := range []string{`[{"agent":"claude","id":"a","na`, `[{"agent":"claude","id":"a","name":"\u001b[2J"}]`} {
		folder := t.TempDir()
		path := filepath.Join(folder, "names.json")
		must(t, os.WriteFile(path, []byte(damaged), 0o600))
		list, openErr := names.Open(folder)
		setErr := list.Set(key("b"), "b", noRow)
		if data, _ := os.ReadFile(path); openErr == nil || setErr == nil || !strings.Contains(setErr.Error(), path) || string(data) != damaged || list.Of(key("a")) != "" {
			t.Fatalf("got %v and %v, and the file has %s", openErr, setErr, data)
		}
		must(t, os.Remove(path))
		must(t, list.Set(key("b"), "b", noRow))
	}
}
