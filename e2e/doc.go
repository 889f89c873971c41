// Package e2e holds scenarios that drive the built agenttui as a person would.
// Package scene sets them up; docs/testing.md says how to run and write them.
package e2e
