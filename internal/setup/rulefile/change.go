package rulefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/internal/setup/tomlfile"
	"github.com/agenttui/agenttui/internal/sys/flock"
	"github.com/agenttui/agenttui/model"
)

// refusal is an error of one of the model's kinds, whose text does not repeat the kind.
type refusal struct {
	error
	kind error
}

func (r refusal) Unwrap() []error { return []error{r.error, r.kind} }

func refuse(kind error, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), kind}
}

// Change edits the file in one step, and keeps its comments, encoding and mode. A
// rule that is there already only has its reason changed, if the new one gives any.
// The error is [model.ErrInvalid] for a bad rule, [model.ErrNotFound] for an
// unknown id, [model.ErrConflict] for an ambiguous one or a broken file, and [model.ErrLimit] for a full one.
func Change(path string, change model.RuleChange) error {
	change.Add = slices.Clone(change.Add)
	for i, rule := range change.Add {
		if err := Check(rule); err != nil {
			return err
		}
		change.Add[i] = Usual(rule)
	}
	unlock, err := lock(path)
	if err != nil {
		return fmt.Errorf("change the rules: %w", err)
	}
	defer unlock()
	before, err := settings.Read(path)
	if err != nil {
		return fmt.Errorf("read the rules: %w", err)
	}
	after, err := changed(path, before, change)
	if err != nil {
		return err
	}
	if len(after) > max(len(before), tomlfile.MaxBytes) {
		return refuse(model.ErrLimit, "nothing was changed, because the file would pass its limit of %d MiB; remove some rules first", tomlfile.MaxBytes>>20)
	}
	err = settings.Change{Path: path, Before: before, After: after}.Apply()
	if errors.Is(err, settings.ErrChanged) {
		return refusal{err, model.ErrConflict}
	}
	return err
}

// Check returns a [model.ErrInvalid] if the file could not hold a rule.
func Check(rule model.Rule) error {
	tables, err := parse("", []byte(Format([]model.Rule{rule})))
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		_, cause, _ := strings.Cut(first, " ") // the rule has no line yet
		return refuse(model.ErrInvalid, "%s", strings.TrimPrefix(cause, heading+": "))
	}
	if read := tables[0]; read.ID() != Usual(rule).ID() || read.Reason != rule.Reason {
		return refuse(model.ErrInvalid, "the rule has text that is not UTF-8")
	}
	return nil
}

// lock makes writers take turns. It locks the folder, as each of them replaces the file.
func lock(path string) (unlock func(), err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	// NFS cannot lock a folder. There, the check just before the file is replaced has to do.
	_ = flock.Wait(context.Background(), folder, nil)
	return func() { flock.Release(folder) }, nil
}

// changed returns a file's bytes after a change.
func changed(path string, before []byte, change model.RuleChange) ([]byte, error) {
	tables, err := parse(path, before)
	if err != nil {
		return nil, refuse(model.ErrConflict, "nothing was changed, because the file has a mistake: %w", err)
	}
	gone, err := named(tables, change.Remove)
	if err != nil {
		return nil, err
	}
	kept := map[model.RuleID]*table{}
	for _, each := range slices.Backward(tables) {
		kept[each.ID()] = each
	}
	for _, each := range gone {
		delete(kept, each.ID())
	}
	file, added := newDraft(tomlfile.Lines(before), tables), map[model.RuleID]bool{}
	for _, rule := range change.Add {
		id := rule.ID()
		switch present := kept[id]; {
		case added[id], present != nil && rule.Reason == "":
		case present != nil:
			file.replace(present, rule)
		case len(change.Remove) == 1 && len(change.Add) == 1:
			file.replace(gone[0], rule)
			gone = gone[1:]
		default:
			file.add(rule)
		}
		added[id] = true
	}
	for _, each := range gone {
		file.remove(each)
	}
	if before == nil && len(change.Add) == 0 {
		return nil, nil
	}
	return tomlfile.EncodeLike(before, file.String())
}

// named returns the tables that some ids name. A rule that is written twice has one id, so both are named.
func named(tables []*table, prefixes []model.RuleID) (found []*table, err error) {
	ids := make([]model.RuleID, len(tables))
	for i, each := range tables {
		ids[i] = each.ID()
	}
	for _, prefix := range prefixes {
		id, err := resolve(ids, prefix)
		if err != nil {
			return nil, err
		}
		for i, each := range tables {
			if ids[i] == id && !slices.Contains(found, each) {
				found = append(found, each)
			}
		}
	}
	return found, nil
}

// resolve returns the one id that starts with a prefix.
func resolve(ids []model.RuleID, prefix model.RuleID) (model.RuleID, error) {
	if prefix == "" {
		return "", refuse(model.ErrInvalid, "a rule's id cannot be empty")
	}
	var matches []model.RuleID
	for _, id := range ids {
		if strings.HasPrefix(string(id), string(prefix)) && !slices.Contains(matches, id) {
			matches = append(matches, id)
		}
	}
	switch len(matches) {
	case 0:
		return "", refuse(model.ErrNotFound, "there is no rule %q", prefix)
	case 1:
		return matches[0], nil
	default:
		return "", refuse(model.ErrConflict, "%q is the start of %d rules' ids: %s", prefix, len(matches), matches)
	}
}
