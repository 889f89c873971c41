package shell

const (
	// maxWork bounds what loops, variables and patterns can make of a short line.
	// A byte of a word or of a file's name costs one.
	maxWork      = 4 << 20
	argumentWork = 32
	commandWork  = 100
	listingWork  = 4096
	// maxFolderBytes is the longest path that a system takes. Without it, each of many steps down would copy a longer one.
	maxFolderBytes = 4096
)

// Budget bounds the work on all the lines that are read through it. The zero value is unspent.
type Budget struct{ work int }

// IsSpent reports whether a line has been cut short for lack of room.
func (b *Budget) IsSpent() bool { return b.work > maxWork }

// Admit pays for checking a command, with all that is fed to it, and reports whether there was room.
func (b *Budget) Admit(cmd Command) bool {
	b.work += commandWork + textWork(cmd)
	for _, sources := range [][]Command{cmd.Piped, cmd.Substituted} {
		for i := 0; i < len(sources) && !b.IsSpent(); i++ {
			b.work += argumentWork/2 + textWork(sources[i])
		}
	}
	return !b.IsSpent()
}

func textWork(cmd Command) int {
	work := len(cmd.Input)
	for _, arg := range cmd.Args {
		work += argumentWork + len(arg)
	}
	return work
}
