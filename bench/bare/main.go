// Command bare is the floor for the dashboard: a full-screen Bubble Tea program
// that shows how often SIGUSR1 has woken it.
package main

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
)

type wakings int

func (wakings) Init() tea.Cmd { return nil }

func (w wakings) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if msg == syscall.SIGUSR1 {
		w++
	}
	return w, nil
}

func (w wakings) View() string { return fmt.Sprintf("woken %d times", w) }

func main() {
	program := tea.NewProgram(wakings(0), tea.WithAltScreen())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	go func() {
		for s := range signals {
			program.Send(s)
		}
	}()
	if _, err := program.Run(); err != nil {
		log.Fatal(err)
	}
}
