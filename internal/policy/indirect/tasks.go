package indirect

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// taskRunners run every task that they are given, so a rule for `make test` must not cover `make test deploy`.
var taskRunners = []string{"make", "gmake", "just", "task", "rake", "gradle", "gradlew", "mvn", "mvnw", "ninja", "sbt"}

// valuedOptions of those programs take the next word, which is then no task.
var valuedOptions = []string{"-C", "--tests", "-pl"}

// LastTask returns the index in Expanded of the last task that a command names, or -1.
func LastTask(cmd shell.Command) int {
	if !slices.Contains(taskRunners, cmd.Name) {
		return -1
	}
	for at, arg := range slices.Backward(cmd.Expanded) {
		isValue := at > 0 && slices.Contains(valuedOptions, cmd.Expanded[at-1]) || strings.Trim(arg, "0123456789") == ""
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !isValue {
			return at
		}
	}
	return -1
}
