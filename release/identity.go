package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
)

// identity is what a release is called, and the time on its files.
type identity struct {
	version string
	time    time.Time
}

// identify names a release as `go install` would name the same source, unless
// a name is asked for. Uncommitted changes show either way.
func identify(info *debug.BuildInfo, asked string) (identity, error) {
	stamped := strings.TrimSuffix(info.Main.Version, "+dirty")
	id := identity{version: cmp.Or(asked, stamped), time: time.Now()}
	if id.version == "" || id.version == "(devel)" {
		return identity{}, errors.New("this is no git checkout, so name the release with -version")
	}
	if strings.ContainsAny(id.version, "/'\" \t\n") {
		return identity{}, fmt.Errorf("%q cannot name a release", id.version)
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.modified" && setting.Value == "true" {
			id.version += "+dirty"
		}
		if at, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
			id.time = at
		}
	}
	return id, nil
}
