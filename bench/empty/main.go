// Command empty is the floor for a hook: a Go program that does nothing.
package main

func main() {}
