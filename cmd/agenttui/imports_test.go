package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/agenttui/agenttui/"

// goList returns the lines of `go list`, with our own packages named from the root.
func goList(t *testing.T, format string, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", format}, args...)...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %q: %v", args, err)
	}
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(string(out)), module, "./"), "\n")
}

// within reports whether a package is one of these, or below one.
func within(pkg string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") })
}

func TestAHookImportsNothingThatIsInitialisedLate(t *testing.T) {
	t.Parallel()
	for _, line := range goList(t, `{{.ImportPath}} {{join .Imports " "}}`, "-deps", module+"internal/sender/hook/early") {
		packages := strings.Fields(line)
		if at := slices.IndexFunc(packages[1:], func(imported string) bool { return within(imported, "net") }); at >= 0 {
			t.Errorf("%s imports %s, so a hook would wait for every other init", packages[0], packages[1+at])
		}
	}
}

// Every command pays for every init in this program, and a hook for those that come before its own.
func TestNothingSlowOrMeantForTestsIsLinked(t *testing.T) {
	t.Parallel()
	banned := map[string]string{
		"github.com/alecthomas/chroma/v2/lexers": "it takes 7 ms to initialise",
		"github.com/alecthomas/chroma/v2/styles": "it takes 7 ms to initialise",
		"github.com/charmbracelet/glamour":       "it takes 20 ms to initialise",
		"github.com/modelcontextprotocol/go-sdk": "it takes 0.4 ms to initialise, with what it brings",
		"github.com/coder/acp-go-sdk":            "only the tests use it, for its example programs",
		"github.com/yuin/goldmark/parser":        "the first version takes 1 ms to initialise",
		"github.com/mattn/go-runewidth@v0.0.27":  "this version takes 27 ms to initialise",
		"github.com/spf13/cobra/doc":             "it is for the release's man pages only",
		"html/template":                          "executing a template keeps every method in the binary, which takes 0.15 ms longer to start",
		"testing":                                "it is for tests only",
	}
	for _, line := range goList(t, "{{.ImportPath}} {{with .Module}}{{.Path}}@{{.Version}}{{end}}", "-deps", ".") {
		pkg, version, _ := strings.Cut(line, " ")
		for name, reason := range banned {
			if within(pkg, name) || version == name {
				t.Errorf("%s is linked, but %s", line, reason)
			}
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	for _, line := range goList(t, `{{.ImportPath}} {{join .Imports " "}}`, module+"...") {
		packages := strings.Fields(line)
		for _, imported := range packages[1:] {
			if rule := brokenRule(packages[0], imported); rule != "" {
				t.Errorf("%s imports %s: %s", packages[0], imported, rule)
			}
		}
	}
}

func brokenRule(pkg, imported string) string {
	isAdapter := func(p string) bool { return path.Dir(p) == "./internal/agent" && path.Base(p) != "agents" }
	switch {
	case within(pkg, "./model") && within(imported, ".", "os", "net", "syscall", "log", "database"):
		return "the model does no I/O, and imports nothing of ours"
	case within(pkg, "./internal/policy") && within(imported, "./internal/policy", "net/url"):
		return ""
	case within(pkg, "./internal/policy") && within(imported, "./internal", "os", "net", "syscall"):
		return "policy does no I/O"
	case !within(imported, "."):
		return ""
	case within(pkg, "./bridgeclient", "./internal/wire") && !within(imported, "./model", "./internal/wire", "./internal/sys/unixsocket"):
		return "the client knows only the model"
	case within(pkg, "./ui") && !within(imported, "./model", "./bridgeclient", "./ui", "./internal/sys", "./internal/text"):
		return "the screen knows only the model, the client, the system and formats of text"
	case within(pkg, "./internal/text") && !within(imported, "./model", "./internal/text"):
		return "text is read with nothing but the model"
	case within(pkg, "./internal") && within(imported, "./ui"):
		return "only a command puts a screen on things"
	case within(pkg, "./internal/sys") && !within(imported, "./model", "./internal/sys"):
		return "sys knows processes and files, and nothing of the product"
	case within(pkg, "./internal/sender/uplink", "./internal/setup/doctor") && imported == "./internal/bridge/journal":
		return "" // with no bridge running, the one notes a lost host and the other checks the file
	case within(pkg, "./internal") && !within(pkg, "./internal/bridge") && within(imported, "./internal/bridge"):
		return "the bridge is reached through its client"
	case isAdapter(pkg) && isAdapter(imported):
		return "an adapter stands alone"
	case within(pkg, "./internal/bridge", "./internal/pane") && isAdapter(imported):
		return "adapters are found in the one table"
	case within(pkg, "./e2e/standin", "./e2e/steer") && !within(imported, "./e2e"):
		return "the stand-in shares no code with what it tests"
	case within(pkg, "./cmd", "./internal") && within(imported, "./e2e", "./bench"):
		return "the product does not import its tests"
	default:
		return ""
	}
}
