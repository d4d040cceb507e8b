// Package run tests `pipeopt run` as a whole program, against the real tools.
package run
