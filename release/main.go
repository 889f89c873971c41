// Command release builds the release archives and their checksums. Run it from
// the root of the repository:
//
//	go run ./release
//
// The same commit and toolchain give the same bytes.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
)

func main() {
	out := flag.String("out", "dist", "the `folder` for the archives")
	version := flag.String("version", "", "the release's `name` (default the git tag, or Go's name for the commit)")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64", "the systems to build for")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(64)
	}
	if err := release(*out, *version, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(out, version string, targets []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "agenttui-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	stage := filepath.Join(scratch, "stage")
	id, err := stageDocuments(ctx, scratch, stage, version)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, target := range targets {
		if err := stageProgram(ctx, stage, target, id.version); err != nil {
			return err
		}
		name := "agenttui_" + id.version + "_" + strings.ReplaceAll(target, "/", "_")
		data, err := archive(os.DirFS(stage), name, id.time)
		if err != nil {
			return fmt.Errorf("pack %s: %w", name, err)
		}
		path := filepath.Join(out, name+".tar.gz")
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(data), filepath.Base(path))
		fmt.Println(path)
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(checksums.String()), 0o644)
}
