package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
)

// checkFolder looks at everything that holds or guards the secret.
func checkFolder(folder home.Home) Check {
	about := subject{name: "folder"}
	const moveAway = "Choose another folder with --home or AGENTTUI_HOME, and run `agenttui install` again."
	info, err := os.Stat(folder.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return about.ok(folder.Dir + " will be made when a bridge first starts")
	}
	if err != nil {
		return about.fail(err.Error(), moveAway)
	}
	if !info.IsDir() {
		return about.fail(folder.Dir+" is not a folder", moveAway)
	}
	endpoint, _ := bridgeclient.ReadEndpoint(folder.Dir) // there is none while no bridge runs
	for _, path := range []string{folder.Dir, folder.Endpoint(), endpoint.Socket} {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if owner, ok := info.Sys().(*syscall.Stat_t); ok && int(owner.Uid) != os.Getuid() {
			return about.fail(fmt.Sprintf("%s is owned by another user (uid %d)", path, owner.Uid), moveAway)
		}
		if info.Mode()&fs.ModeSticky != 0 && info.Mode().Perm()&0o002 != 0 {
			return about.fail(path+" is a shared folder", moveAway)
		}
		if info.Mode().Perm()&0o077 != 0 {
			return about.fail(fmt.Sprintf("%s is open to other users (mode %04o)", path, info.Mode().Perm()),
				"Run `chmod go=` on it, then `agenttui bridge stop` to get a new secret.")
		}
	}
	return about.ok(folder.Dir + " is private")
}
