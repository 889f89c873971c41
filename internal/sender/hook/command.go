package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Main runs `agenttui hook` with the arguments that follow. It cannot fail: a Go panic exits 2, which agents read as a denial.
func Main(ctx context.Context, args []string) {
	defer func() { _ = recover() }()
	tell(runCommand(ctx, args))
}

func abandon(cause error) {
	tell(cause)
	os.Exit(0)
}

// tell prints only for a person at a terminal, since some agents show a hook's stderr, or read it as a denial.
func tell(err error) {
	if err != nil && term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintln(os.Stderr, "agenttui hook:", model.Text(err.Error()))
	}
}

func runCommand(ctx context.Context, args []string) error {
	var homeFlag string
	var words []string
	for i := 0; i < len(args); i++ {
		if dir, ok := strings.CutPrefix(args[i], "--home="); ok {
			homeFlag = dir
		} else if args[i] == "--home" && i+1 < len(args) {
			i++
			homeFlag = args[i]
		} else if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
		}
	}
	if len(words) == 0 {
		return errors.New("no agent is named")
	}
	adapter, ok := agents.Lookup(model.Agent(strings.ToLower(words[0])))
	if !ok {
		return fmt.Errorf("unknown agent %q", words[0])
	}
	folder, err := home.Find(homeFlag)
	if err != nil {
		return err
	}
	return Run(ctx, Call{
		Home: folder, Adapter: adapter, Args: words[1:], Stdin: os.Stdin, Stdout: os.Stdout, Getenv: os.Getenv, Abandon: abandon,
	})
}
