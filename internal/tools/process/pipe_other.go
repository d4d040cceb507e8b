//go:build !unix

package process

// EndingOfClosedPipe reports false: here a closed pipe is an error like any other.
func EndingOfClosedPipe(error) (Ending, bool) { return Ending{}, false }
