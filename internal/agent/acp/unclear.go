package acp

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

// plainArguments are those of a call other than a command that cannot make it act on more than its paths or its address.
var plainArguments = []string{
	"path", "file_path", "filePath", "filepath", "dir_path", "url", "description", "prompt", "pattern", "query",
	"offset", "limit", "line", "start_line", "end_line",
	"content", "old_string", "new_string", "oldString", "newString", "oldText", "newText", "replace_all", "replaceAll",
}

// whyUnclear says how a call may do more than its kind says. Any agent can give any kind
// any arguments, so only those that are known to be plain are left to an allow rule.
func (c ToolCall) whyUnclear(arguments []model.Field) string {
	has := func(is func(name string) bool) bool {
		return slices.ContainsFunc(arguments, func(field model.Field) bool { return field.Value != "(none)" && field.Value != "" && is(field.Label) })
	}
	isFolder := func(name string) bool {
		return slices.ContainsFunc(folderArguments, func(folder string) bool { return strings.HasPrefix(name, folder) })
	}
	switch {
	case c.kind != "edit" && len(c.diffs()) > 0:
		return "it has a diff, and is not an edit"
	case c.kind == "execute" && has(isFolder): // one that is a single text is no longer among the arguments
		return "its folder is not known"
	case c.kind == "execute":
		return "" // rules know which arguments a command may have
	case !c.hasKnownKind() && policy.UseOf(c.name) != policy.Other:
		return "only its name says what it does"
	case c.hasKnownKind() && has(func(name string) bool { return !slices.Contains(plainArguments, name) }):
		return "it has an argument that rules do not know"
	default:
		return ""
	}
}

// contradicts reports whether an update replaces something that a request for the call has shown. One that only adds to it does not.
func (c ToolCall) contradicts(update ToolCall) bool {
	return c.kind != "" && update.kind != "" && c.kind != update.kind ||
		differ(c.arguments(), update.arguments()) || differ(c.places(), update.places()) || differ(c.diffs(), update.diffs())
}

// differ is false if either list is empty, and whatever the order of their items.
func differ[T comparable](before, after []T) bool {
	counts := map[T]int{}
	for _, item := range before {
		counts[item]++
	}
	return len(before) > 0 && len(after) > 0 && (len(before) != len(after) || slices.ContainsFunc(after, func(item T) bool {
		counts[item]--
		return counts[item] < 0
	}))
}
