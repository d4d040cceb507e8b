//go:build !linux || !(amd64 || arm64)

package watch

func observed(func(), func(Access)) (started, complete bool) { return false, false }

func diverted(func(), Diversion) (started bool) { return false }
