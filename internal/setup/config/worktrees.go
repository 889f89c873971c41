package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
)

// Worktrees says where new worktrees go, and how each is made ready for an agent.
type Worktrees struct {
	// Folder is absolute, or empty for a place beside each repository.
	Folder string
	// Setup is the usual set-up command, a program and its arguments.
	Setup []string
	// SetupIn has those that replace it in a folder and below. An empty one means none.
	SetupIn map[string][]string
}

// SetupFor returns the set-up command, if any, for a new worktree of the
// project whose main checkout is projectRoot. It reads the disk, to follow links.
func (w Worktrees) SetupFor(projectRoot string) []string {
	withSlash := func(path string) string { return strings.TrimSuffix(workspace.FollowLinks(path), "/") + "/" }
	root, setup, nearest := withSlash(projectRoot), w.Setup, ""
	for _, written := range slices.Sorted(maps.Keys(w.SetupIn)) {
		if folder := withSlash(written); strings.HasPrefix(root, folder) && len(folder) > len(nearest) {
			setup, nearest = w.SetupIn[written], folder
		}
	}
	return setup
}

func (w *Worktrees) read(found *mistakes) {
	for i, item := range tablesNamed("worktrees", found.Text) {
		table, isTable := item.(map[string]any)
		if !isTable || i > 0 {
			found.addInTable("worktrees", i, "", errors.New("want one [worktrees] table"))
			continue
		}
		fields{
			"folder":   asText(w.setFolder),
			"setup":    func(value any) error { return setupCommand(&w.Setup, value) },
			"setup_in": func(value any) error { return w.readSetupIn(value, found) },
		}.read("[worktrees]", table, func(key string, cause error) { found.add("worktrees."+key, cause) })
	}
}

func (w *Worktrees) setFolder(text string) (err error) {
	if text != "" {
		w.Folder, err = absoluteFolder(text)
	}
	return err
}

func (w *Worktrees) readSetupIn(value any, found *mistakes) error {
	table, isTable := value.(map[string]any)
	if !isTable {
		return errors.New(`want a [worktrees.setup_in] table, with lines such as "~/src/shop" = ["npm", "ci"]`)
	}
	for _, folder := range slices.Sorted(maps.Keys(table)) {
		found.add("worktrees.setup_in."+folder, w.addSetup(folder, table[folder]))
	}
	return nil
}

func (w *Worktrees) addSetup(written string, value any) error {
	folder, err := coveringFolder(strings.TrimSpace(written))
	if err != nil {
		return err
	}
	if _, taken := w.SetupIn[folder]; taken {
		return errors.New("is set twice")
	}
	if w.SetupIn == nil {
		w.SetupIn = map[string][]string{}
	}
	var argv []string
	err = setupCommand(&argv, value)
	w.SetupIn[folder] = argv
	return err
}

// setupCommand is [command], with ~ expanded where no shell will do it.
func setupCommand(argv *[]string, value any) error {
	err := command(argv, value)
	if _, isLine := value.(string); isLine || err != nil {
		return err
	}
	return expandHomeIn(*argv)
}
