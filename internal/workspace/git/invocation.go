package git

import "context"

// Invocation is how to start git in one working tree so that it takes no optional
// lock, fetches nothing, and runs no fsmonitor, hook or filter. It does not turn off
// merge drivers, or keep a command such as write-tree from writing.
type Invocation struct {
	// Options come before the command's name.
	Options, Env []string
	// Filters are the names of the configured filters.
	Filters []string
}

// Looking returns the invocation for the tree that contains a folder.
func Looking(ctx context.Context, folder string) (Invocation, error) {
	r, err := find(folder)
	if err != nil {
		return Invocation{}, err
	}
	defer r.close()
	err = r.readConfig(ctx)
	return Invocation{Options: r.files.options, Env: r.files.env, Filters: r.filters}, err
}

// DefaultBranch returns the short name of the default branch, which may exist only on a remote. It is empty if there is none.
func DefaultBranch(ctx context.Context, folder string) (string, error) {
	r, err := find(folder)
	if err != nil {
		return "", err
	}
	defer r.close()
	all, err := r.readBranches(ctx)
	name, _ := all.defaultBranch()
	return name, err
}
