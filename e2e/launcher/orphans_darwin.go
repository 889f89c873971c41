package main

// macOS gives orphans to launchd, so the scene stops its bridge and tmux itself.

func adoptOrphans() error { return nil }

func adopted() []int { return nil }
