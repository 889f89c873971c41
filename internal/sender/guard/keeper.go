package guard

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// keeperScript waits for a line from guard, and kills the CLI if guard dies instead.
const keeperScript = `trap '' HUP INT QUIT TERM; read -r _ || kill -KILL "$1"`

// startKeeper passes on the one signal that guard cannot catch. A shell holds
// the CLI's input open until release is called, so a CLI whose guard is killed
// dies without seeing its input close, which it might blame on the user.
// Linux's parent-death signal would not do: it can come after the close.
func startKeeper(cli int, input *os.File) (release func()) {
	keeper := exec.CommandContext(context.Background(), "/bin/sh", "-c", keeperScript, "agenttui-guard", strconv.Itoa(cli))
	keeper.Dir, keeper.Env, keeper.ExtraFiles = "/", []string{}, []*os.File{input}
	lifeline, err := keeper.StdinPipe()
	if err == nil {
		err = keeper.Start()
	}
	// Handing input to a child made it blocking, and Close could not have interrupted a write.
	control(input, func(fd int) { _ = syscall.SetNonblock(fd, true) })
	if err != nil {
		return func() {} // guard does all else without one
	}
	return sync.OnceFunc(func() {
		_, _ = lifeline.Write([]byte("\n")) // it may have been killed
		go func() { _ = keeper.Wait() }()
	})
}

// control uses a file's descriptor, unless the file is closed.
func control(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}
