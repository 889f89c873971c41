package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// workerFlag is how the daemon tells a worker its id and its SessionStart source.
const workerFlag = "--bg-worker"

var flagsWithValue = []string{
	"--session-id", "--resume", "-r", "--settings", "--permission-mode", "--model", "--name", "-n",
	"--permission-prompt-tool", "--input-format", "--output-format", "--add-dir", "--mcp-config", workerFlag,
	"--agent-id", "--team-name", "--parent-session-id",
}

// options is a command line. Of a repeated flag, only the last counts.
type options struct {
	flags map[string]string
	words []string
	// rest follows "--", and is never a flag or a subcommand.
	rest []string
}

func parseOptions(args []string) options {
	opts := options{flags: map[string]string{}}
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			opts.rest = args[i+1:]
			break
		}
		if !strings.HasPrefix(args[i], "-") {
			opts.words = append(opts.words, args[i])
			continue
		}
		name, value, joined := strings.Cut(args[i], "=")
		if !joined && slices.Contains(flagsWithValue, name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		opts.flags[name] = value
	}
	return opts
}

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, given := o.flags[name]
		return given
	})
}

func (o options) word(i int) string {
	if i < len(o.words) {
		return o.words[i]
	}
	return ""
}

// prompt returns the first prompt, if one is given.
func (o options) prompt() string {
	if given := slices.Concat(o.words, o.rest); len(given) > 0 {
		return given[0]
	}
	return ""
}

// origin is where a session comes from.
type origin struct {
	ID, Source string
	// Parent is the session that is resumed or forked.
	Parent string
}

// start applies Claude Code's rules on which id a command line gets.
func (o options) start() (origin, error) {
	if id, source, isWorker := strings.Cut(o.flags[workerFlag], ":"); isWorker {
		return origin{ID: id, Source: source}, nil
	}
	parent := cmp.Or(o.flags["--resume"], o.flags["-r"])
	if o.has("--continue", "-c") {
		if parent = latestSession(); parent == "" {
			return origin{}, errors.New("no conversation found to continue")
		}
	}
	pinned := o.flags["--session-id"]
	if parent != "" && !o.has("--fork-session") {
		if pinned != "" {
			return origin{}, errors.New("--session-id can only be used with --continue or --resume if --fork-session is also specified")
		}
		return origin{ID: parent, Source: "resume", Parent: parent}, nil
	}
	id := cmp.Or(pinned, uuid.NewString())
	if err := uuid.Validate(id); err != nil {
		return origin{}, fmt.Errorf("invalid session ID: %w", err)
	}
	if _, err := os.Stat(transcriptPath(id)); err == nil {
		return origin{}, fmt.Errorf("session ID %s is already in use", id)
	}
	if parent != "" {
		return origin{ID: id, Source: "fork", Parent: parent}, nil
	}
	return origin{ID: id, Source: "startup"}, nil
}

func latestSession() string {
	var id string
	var latest time.Time
	paths, _ := filepath.Glob(transcriptPath("*"))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(latest) {
			id, latest = strings.TrimSuffix(filepath.Base(path), ".jsonl"), info.ModTime()
		}
	}
	return id
}
