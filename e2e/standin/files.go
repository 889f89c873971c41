package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/e2e/steer"
)

var (
	cwd, _          = os.Getwd()
	started         = time.Now()
	notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)
)

func transcriptPath(session string) string {
	return filepath.Join(configDir, "projects", notAlphanumeric.ReplaceAllString(cwd, "-"), session+".jsonl")
}

func subagentTranscriptPath(session, subagent string) string {
	return filepath.Join(strings.TrimSuffix(transcriptPath(session), ".jsonl"), "subagents", "agent-"+subagent+".jsonl")
}

// registryPath is named after the pid that the entry gives, as in a sandbox.
func (c *Claude) registryPath() string {
	pid := strconv.Itoa(os.Getpid())
	if given, ok := c.listed["pid"]; ok {
		pid = string(given)
	}
	return filepath.Join(configDir, "sessions", pid+".json")
}

func writeFile(path string, mode int, value object) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	check(err)
	_, err = file.Write(encode(value))
	check(err)
	check(file.Close())
}

// procStart is a process's start in the form that Claude Code writes.
func procStart(pid int) string {
	if stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); err == nil {
		return string(bytes.Fields(stat[bytes.LastIndexByte(stat, ')'):])[20])
	}
	ps := exec.CommandContext(context.Background(), "/bin/ps", "-o", "lstart=", "-p", strconv.Itoa(pid))
	ps.Env = []string{"TZ=UTC", "LC_ALL=C"}
	out, _ := ps.Output()
	return string(bytes.TrimSpace(out))
}

func (c *Claude) statusLocked() string {
	status := "idle"
	if c.inTurn {
		status = "busy"
	}
	for _, call := range c.calls {
		if call.phase == steer.Prompting {
			return "waiting"
		}
	}
	return status
}

// registerLocked rewrites the registry entry in place, so a reader can catch it half written.
func (c *Claude) registerLocked() {
	now := time.Now().UnixMilli()
	if status := c.statusLocked(); status != c.status {
		c.status, c.statusAt = status, now
	}
	entry := object{
		"pid": os.Getpid(), "procStart": procStart(os.Getpid()), "sessionId": c.session, "cwd": cwd,
		"startedAt": started.UnixMilli(), "version": version, "kind": "interactive", "entrypoint": "cli",
		"status": c.status, "updatedAt": now, "statusUpdatedAt": c.statusAt,
	}
	if c.status == "waiting" {
		entry["waitingFor"] = "permission prompt"
	}
	if c.title != "" {
		entry["name"] = c.title
	}
	if c.headless {
		entry["entrypoint"] = "sdk-cli"
	}
	if given := os.Getenv("CLAUDE_CODE_ENTRYPOINT"); given != "" { // as an SDK sets it
		entry["entrypoint"] = given
	}
	if c.opts.has(workerFlag) {
		entry["kind"], entry["jobId"] = "bg", filepath.Base(jobDir)
		tempo := map[string]string{"busy": "active", "idle": "idle", "waiting": "blocked"}[c.status]
		writeFile(filepath.Join(jobDir, "state.json"), os.O_TRUNC, object{"state": "working", "tempo": tempo, "sessionId": c.session})
	}
	for name, value := range c.listed {
		entry[name] = value
	}
	writeFile(c.registryPath(), os.O_TRUNC, entry)
}

// List replaces the members that are laid over the registry entry with those of a JSON object.
func (c *Claude) List(members string, _ *steer.None) (err error) {
	c.update(func() {
		c.listed, c.status = nil, "" // so that the status counts as new
		err = json.Unmarshal([]byte(members), &c.listed)
	})
	return err
}
