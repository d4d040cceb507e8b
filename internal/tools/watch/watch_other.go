//go:build !linux || !(amd64 || arm64)

package watch

func children(start func(), _ func(Access)) bool {
	start()
	return false
}
