package main

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	program     = "./cmd/agenttui"
	versionFlag = "-X github.com/agenttui/agenttui/internal/sys/version.release="
)

// stageDocuments lays out what all archives share, and names the release.
func stageDocuments(ctx context.Context, scratch, stage, version string) (identity, error) {
	if _, err := os.Stat(program); err != nil {
		return identity{}, errors.New("run this from the root of the repository")
	}
	generator := filepath.Join(scratch, "agenttui")
	if _, err := output(ctx, nil, "go", "build", "-trimpath", "-buildvcs=auto", "-tags=manual", "-o", generator, program); err != nil {
		return identity{}, err
	}
	info, err := buildinfo.ReadFile(generator)
	if err != nil {
		return identity{}, err
	}
	id, err := identify(info, version)
	if err != nil {
		return identity{}, err
	}
	for _, dir := range []string{"man", "completions"} {
		if err := os.MkdirAll(filepath.Join(stage, dir), 0o755); err != nil {
			return identity{}, err
		}
	}
	dated := []string{fmt.Sprint("SOURCE_DATE_EPOCH=", id.time.Unix()), "TZ=UTC"}
	if _, err := output(ctx, dated, generator, "manual", filepath.Join(stage, "man"), id.version); err != nil {
		return identity{}, err
	}
	return id, errors.Join(stageCompletions(ctx, generator, stage), copyDocs(stage))
}

func stageCompletions(ctx context.Context, generator, stage string) error {
	for shell, name := range map[string]string{"bash": "agenttui.bash", "zsh": "_agenttui", "fish": "agenttui.fish"} {
		script, err := output(ctx, nil, generator, "completion", shell)
		if err == nil {
			err = os.WriteFile(filepath.Join(stage, "completions", name), script, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyDocs(stage string) error {
	for _, name := range []string{"LICENSE", "README.md", "CONTRIBUTING.md"} {
		text, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(stage, name), text, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs"))
}

// stageProgram puts in one system's binary, with the licences of what it links.
func stageProgram(ctx context.Context, stage, target, version string) error {
	system, processor, ok := strings.Cut(target, "/")
	if !ok {
		return fmt.Errorf("target %q is not of the form linux/amd64", target)
	}
	env := []string{"GOOS=" + system, "GOARCH=" + processor}
	_, err := output(ctx, env, "go", "build", "-trimpath", "-ldflags=-s -w "+versionFlag+version, "-o", filepath.Join(stage, "agenttui"), program)
	if err != nil {
		return err
	}
	notices, err := licences(ctx, env)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(stage, "THIRD_PARTY_LICENSES"), notices, 0o644)
}

func licences(ctx context.Context, env []string) ([]byte, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}{{end}}"
	listing, err := output(ctx, env, "go", "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	var notices bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listing)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		fmt.Fprintf(&notices, "==== %s ====\n\n", module)
		var files []string
		for _, name := range []string{"L[Ii][Cc][Ee][Nn][CScs][Ee]*", "COPYING*"} {
			found, _ := filepath.Glob(filepath.Join(dir, name)) // the patterns are valid
			files = append(files, found...)
		}
		if len(files) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", module, dir)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&notices, "%s\n", text)
		}
	}
	return notices.Bytes(), nil
}

func output(ctx context.Context, env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", filepath.Base(name), args[0], err)
	}
	return out, nil
}
