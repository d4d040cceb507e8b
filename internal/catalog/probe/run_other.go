//go:build !unix

package probe

import "os/exec"

// endChildrenToo needs process groups; here a time limit ends only the program itself.
func endChildrenToo(*exec.Cmd) {}
