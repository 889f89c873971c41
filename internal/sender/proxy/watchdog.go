package proxy

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// watchdogScript waits for a line from the proxy, and kills the agent if the proxy dies instead.
const watchdogScript = `trap '' HUP INT QUIT TERM; read -r _ || kill -KILL "$1"`

// startWatchdog starts a shell that kills the agent if the proxy is killed. The shell
// keeps the agent's input open until release is called, so that the agent dies
// before it sees its input close, which it might blame on the user.
// Linux's parent-death signal would not do: it can come after the close.
func startWatchdog(agent int, input *os.File) (release func()) {
	watchdog := exec.CommandContext(context.Background(), "/bin/sh", "-c", watchdogScript, "agenttui-guard", strconv.Itoa(agent))
	watchdog.Dir, watchdog.Env, watchdog.ExtraFiles = "/", []string{}, []*os.File{input}
	toWatchdog, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	// Handing input to a child made it blocking, and Close could not have interrupted a write.
	control(input, func(fd int) { _ = syscall.SetNonblock(fd, true) })
	if err != nil {
		return func() {} // everything else works without a watchdog
	}
	return sync.OnceFunc(func() {
		_, _ = toWatchdog.Write([]byte("\n")) // it may have been killed
		go func() { _ = watchdog.Wait() }()
	})
}

// control uses a file's descriptor, unless the file is closed.
func control(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}
