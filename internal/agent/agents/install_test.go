package agents_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const oddPath = `/opt/it's a "$HOME" \ <é>/ag`

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func forEachSite(t *testing.T, test func(*testing.T, agents.Site)) {
	t.Helper()
	t.Parallel()
	for _, site := range agents.Sites(environment{"HOME": t.TempDir()}.get) {
		t.Run(string(site.Name()), func(t *testing.T) { test(t, site) })
	}
}

func install(t *testing.T, site agents.Site, binary string) agents.Plan {
	t.Helper()
	plan, err := site.PlanInstall(site.Setup(t.Context(), binary, oddPath+"-home", time.Hour))
	must(t, err)
	must(t, plan.Apply())
	return plan
}

func uninstall(t *testing.T, site agents.Site) {
	t.Helper()
	plan, err := site.PlanUninstall()
	must(t, err)
	must(t, plan.Apply())
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func filesIn(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := settings.Read(path); content != nil {
			files[path] = string(content)
		}
		return nil
	})
	return files
}

func isShared(site agents.Site) bool {
	_, shared := site.File.Format.(agent.SharedFormat)
	return shared
}

func TestInstallThenUninstallLeavesNoTrace(t *testing.T) {
	forEachSite(t, func(t *testing.T, site agents.Site) {
		originals := []string{"absent", ""}
		if isShared(site) {
			originals = append(originals, "{}", "\ufeff{\r\n\t\"hooks\": { },\r\n\t\"theme\": \"dark\"\r\n}")
		}
		for _, original := range originals {
			if original != "absent" {
				write(t, site.File.Path, original)
			}
			before := filesIn(site.File.Dir)

			first := install(t, site, "/old/agenttui")
			if backup, kept := filesIn(site.File.Dir)[first.Backup.Path]; kept != (original != "absent") || (kept && backup != original) {
				t.Errorf("the backup of %q is %q", original, backup)
			}
			if again := install(t, site, "/old/agenttui"); !again.IsEmpty() || !again.Backup.IsEmpty() {
				t.Errorf("a second install changed:\n%s", again.Diff())
			}
			moved := install(t, site, oddPath)
			if bytes.Contains(moved.After, []byte("/old/")) || bytes.Count(moved.After, []byte("\n")) != bytes.Count(first.After, []byte("\n")) {
				t.Errorf("a move was not made in place:\n%s", moved.Diff())
			}
			command, err := site.Installed()
			if want := (agent.HookCommand{Binary: oddPath, Agent: site.Name(), Home: oddPath + "-home"}); err != nil || command == nil || *command != want {
				t.Errorf("installed %+v (%v), want %+v", command, err, want)
			}

			uninstall(t, site)
			uninstall(t, site)
			if diff := cmp.Diff(before, filesIn(site.File.Dir)); diff != "" {
				t.Errorf("over %q:\n%s", original, diff)
			}
		}
	})
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	forEachSite(t, func(t *testing.T, site agents.Site) {
		write(t, site.File.Path, "{\n\"theme\" \"dark\"}")
		_, err := site.PlanInstall(site.Setup(t.Context(), "/bin/agenttui", "/state", time.Hour))
		if err == nil || !strings.Contains(err.Error(), site.File.Path) || isShared(site) != strings.Contains(err.Error(), "line 2") {
			t.Errorf("install gave %v", err)
		}
		if plan, _ := site.PlanUninstall(); !plan.IsEmpty() {
			t.Errorf("uninstall would change it:\n%s", plan.Diff())
		}
	})
}

func TestAFailedInstallLeavesNoBackup(t *testing.T) {
	forEachSite(t, func(t *testing.T, site agents.Site) {
		write(t, site.File.Path, "")
		plan, err := site.PlanInstall(site.Setup(t.Context(), "/bin/agenttui", "/state", time.Hour))
		must(t, err)
		write(t, site.File.Path, "{}") // the agent saves first
		if err, files := plan.Apply(), filesIn(site.File.Dir); err == nil || len(files) != 1 || files[site.File.Path] != "{}" {
			t.Errorf("got %v, and the files %q", err, files)
		}
	})
}

func TestEachAgentsOwnVariableIsHonoured(t *testing.T) {
	t.Parallel()
	var paths []string
	for _, site := range agents.Sites(environment{
		"HOME": "/home", "CLAUDE_CONFIG_DIR": "/a", "CODEX_HOME": "/b", "XDG_CONFIG_HOME": "/c", "GEMINI_CLI_HOME": "/d", "COPILOT_HOME": "/e",
	}.get) {
		paths = append(paths, site.File.Path)
	}
	want := []string{"/a/settings.json", "/b/hooks.json", "/c/opencode/plugins/agenttui.js", "/d/.gemini/settings.json", "/e/hooks/agenttui.json"}
	if !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
	for _, site := range agents.Sites(environment{}.get) {
		if _, err := site.PlanInstall(agent.Setup{}); err == nil {
			t.Errorf("with no HOME, %s would be installed in %s", site.Name(), site.File.Path)
		}
	}
}

func TestSettingsThatTurnHooksOffAreFound(t *testing.T) {
	t.Parallel()
	const trusted = "[hooks.state.\"FILE:permission_request:0:0\"]\ntrusted_hash = \"sha256:1\"\n"
	for _, c := range []struct {
		agent               model.Agent
		file, content, want string
	}{
		{"claude", "settings.json", "\ufeff{\"disableAllHooks\": true}", "disableAllHooks"},
		{"claude", "settings.json", `{"disableAllHooks": false}`, ""},
		{"codex", "config.toml", "", "trust"},
		{"codex", "config.toml", strings.Replace(trusted, "FILE", "plugin:hooks.json", 1), "trust"},
		{"codex", "config.toml", trusted, ""},
		{"codex", "config.toml", trusted + "enabled = false\n", "permission hook is turned off"},
		{"codex", "config.toml", "\ufeff[features]\r\nhooks = false\r\n" + trusted, "[features]"},
		{"gemini", "settings.json", "{\"hooksConfig\": {\"enabled\": false} // off\n}", "hooksConfig.enabled"},
		{"gemini", "settings.json", `{"hooksConfig": {"disabled": ["agenttui"]}}`, "hooksConfig.disabled"},
		{"gemini", "settings.json", `{"hooksConfig": {"disabled": ["lint"]}}`, ""},
		{"copilot", "settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
	} {
		env := environment{"HOME": t.TempDir()}
		sites := agents.Sites(env.get)
		site := sites[slices.IndexFunc(sites, func(site agents.Site) bool { return site.Name() == c.agent })]
		write(t, site.File.Path, "")
		write(t, filepath.Join(site.File.Dir, c.file), strings.Replace(c.content, "FILE", site.File.Path, 1))
		found := site.Obstacles(env.get)
		if (len(found) == 0) != (c.want == "") || (len(found) > 0 && !strings.Contains(found[0].Problem, c.want)) {
			t.Errorf("%s with %q: got %+v, want %q", c.agent, c.content, found, c.want)
		}
	}
}

func TestIdentify(t *testing.T) {
	t.Parallel()
	wrappers := map[string]model.Agent{"work-claude": "claude"}
	for _, c := range []struct {
		command string
		want    model.Agent
		traits  agent.Traits
	}{
		{"claude -p", "claude", agent.Traits{Headless: true}},
		{"work-claude", "claude", agent.Traits{}},
		{"codex", "codex", agent.Traits{Switches: true}},
		{"codex app-server", "codex", agent.Traits{ManySessions: true, Switches: true}},
		{"codex app-server --listen unix://", "codex", agent.Traits{ManySessions: true, Daemon: true, Switches: true}},
		{"@google/gemini-cli/bundle/gemini.js --prompt=hi", "gemini", agent.Traits{Headless: true, Switches: true}},
		{"@github/copilot/index.js", "copilot", agent.Traits{ManySessions: true}},
		{".opencode", "opencode", agent.Traits{ManySessions: true}},
		{"less codex", "", agent.Traits{}},
		{"other/index.js", "", agent.Traits{}},
	} {
		args := strings.Fields(t.TempDir() + "/" + c.command)
		write(t, args[0], "echo; read _")
		script := exec.CommandContext(t.Context(), "/bin/sh", args...)
		hold, err := script.StdinPipe()
		must(t, err)
		started, err := script.StdoutPipe()
		must(t, err)
		must(t, script.Start())
		_, err = started.Read(make([]byte, 1))
		must(t, err)
		info, err := proc.Read(script.Process.Pid)
		must(t, err)

		var got model.Agent
		adapter, traits, ok := agents.Identify(info, wrappers)
		if ok {
			got = adapter.Name()
		}
		if got != c.want || traits != c.traits {
			t.Errorf("%s is %q %+v, want %q %+v", c.command, got, traits, c.want, c.traits)
		}
		hold.Close()
		_ = script.Wait()
	}
}

func TestCodexTrustInAnotherHookDoesNotCountForOurs(t *testing.T) {
	t.Parallel()
	env := environment{"HOME": t.TempDir()}
	sites := agents.Sites(env.get)
	site := sites[slices.IndexFunc(sites, func(site agents.Site) bool { return site.Name() == "codex" })]
	write(t, site.File.Path, `{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"say asked"}]}]}}`)
	install(t, site, "/bin/agenttui")
	for place, obstacles := range map[string]int{"0:0": 1, "1:0": 0} {
		write(t, filepath.Join(site.File.Dir, "config.toml"), `[hooks.state."`+site.File.Path+`:permission_request:`+place+"\"]\ntrusted_hash = 'sha256:1'\n")
		if found := site.Obstacles(env.get); len(found) != obstacles {
			t.Errorf("with trust in %s: %+v", place, found)
		}
	}
}
