// Package version says which build of agenttui this is.
package version

import "runtime/debug"

// release is set by the linker for release archives.
var release string

// String returns the release, or the module version that Go recorded, or "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
