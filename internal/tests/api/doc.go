// Package api holds only a test, which compares what the public packages export
// with testdata/api.txt. After adding a name on purpose, record it with
//
//	go test ./internal/tests/api -update
package api
