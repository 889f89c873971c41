package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/placeholder"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

func TestTheManualsCustomCommandsWorkTogether(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/custom-commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var examples strings.Builder
	for _, block := range strings.Split(string(page), "```toml\n")[1:] {
		example, _, _ := strings.Cut(block, "```")
		examples.WriteString(example)
	}
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(examples.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	conf, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	commands := customCommands(conf)
	if index, err := ui.CheckCommands(commands, nil); err != nil {
		t.Errorf("%s: %v", commands[index].Name, err)
	}
	argv, _, err := commands[0].Expand(model.Session{Cwd: "/src/my shop"})
	if want := []string{"lazygit", "-p", "/src/my shop"}; !slices.Equal(argv, want) || commands[0].Popup == nil {
		t.Errorf("the first example runs %q (%v), want %q in a popup", argv, err, want)
	}
	for _, name := range placeholder.Names() {
		if row := "| `{" + name + "}` | `AGENTTUI_" + strings.ToUpper(name) + "` |"; !strings.Contains(string(page), row) {
			t.Errorf("the page has no row %s", row)
		}
	}
}
