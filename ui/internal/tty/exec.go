package tty

import (
	"io"

	tea "github.com/charmbracelet/bubbletea"
)

// WithTerminal lends the terminal to a function that reads it, such as [IsLight],
// and then sends the program the message that it returns.
func WithTerminal(use func() tea.Msg) tea.Cmd {
	b := &borrower{use: use}
	return tea.Exec(b, func(error) tea.Msg { return b.result })
}

// borrower is a [tea.ExecCommand] that runs no program.
type borrower struct {
	use    func() tea.Msg
	result tea.Msg
}

func (b *borrower) Run() error {
	b.result = b.use()
	return nil
}

func (*borrower) SetStdin(io.Reader)  {}
func (*borrower) SetStdout(io.Writer) {}
func (*borrower) SetStderr(io.Writer) {}
