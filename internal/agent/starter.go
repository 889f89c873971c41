package agent

// A Starter is an agent whose command line can give a new session its first prompt.
type Starter interface {
	// PromptArgs returns the arguments for a prompt, which is not empty. The agent
	// must not read any text as a flag or a subcommand.
	PromptArgs(prompt string) []string
}
