module github.com/pipeopt/pipeopt/bench

go 1.23.0

require (
	github.com/cespare/xxhash/v2 v2.3.0
	github.com/pipeopt/pipeopt v0.0.0
)

require (
	github.com/aymanbagabas/go-udiff v0.3.1 // indirect
	github.com/gomodule/redigo v1.9.3 // indirect
	github.com/hashicorp/golang-lru/v2 v2.0.7 // indirect
	golang.org/x/sync v0.16.0 // indirect
	mvdan.cc/sh/v3 v3.12.0 // indirect
)

require (
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	github.com/gohugoio/hashstructure v0.6.0
	golang.org/x/text v0.28.0 // indirect
)

replace github.com/pipeopt/pipeopt => ../
