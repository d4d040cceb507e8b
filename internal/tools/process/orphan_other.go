//go:build !linux

package process

import "os/exec"

// Only Linux can end a child when its parent is killed outright.
func dieWithParent(*exec.Cmd) {}
