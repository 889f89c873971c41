package agent

// A Sandboxed agent may run any call that is approved outside its sandbox, and does not say when.
type Sandboxed interface {
	ApprovalLeavesSandbox()
}
