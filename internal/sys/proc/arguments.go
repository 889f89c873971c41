package proc

// Arguments returns a process's arguments as they were given. Unlike [Command], it keeps an interpreter and its options.
func Arguments(pid int) []string { return arguments(pid) }
