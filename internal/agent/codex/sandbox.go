package codex

// ApprovalLeavesSandbox implements [agent.Sandboxed]. Codex's hook is not told that a command asks for that.
func (Adapter) ApprovalLeavesSandbox() {}
