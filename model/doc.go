// Package model has agenttui's vocabulary and its rules: sessions, the
// requests they make, the outcomes those end in, and the [Board] that turns
// events into all three.
//
// It does no I/O and reads no clock. Every string constant here is stored and
// sent to clients, so a released value never changes.
package model
