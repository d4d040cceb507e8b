//go:build !unix

package process

// SurviveClosedPipes does nothing: here a closed pipe ends no process.
func SurviveClosedPipes() (restore func()) { return func() {} }

// EndingOfClosedPipe reports false: here a closed pipe is an error like any other.
func EndingOfClosedPipe(error) (Ending, bool) { return Ending{}, false }
