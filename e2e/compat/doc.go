// Package compat crosses today's agenttui with each release in
// release/commits.txt, which it builds from the git history.
package compat
