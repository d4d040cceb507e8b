package main

import (
	"fmt"
	"log"
	"runtime"
	"strings"
)

// compareSizes times text to key on specs with 3,000 and 30,000 of something.
func compareSizes() {
	for _, c := range []struct {
		what, before, each, after string
		valid                     bool
	}{
		{"passes", "any(", "canonicalize{top-down=0},", ")", true},
		{"options", "affine-loop-tile{", "tile-sizes=4 separate ", "}", true},
		{"list items", "affine-loop-tile{tile-sizes=", "16,", "1}", true},
		{"errors", "any(", "canonicalise,", ")", false},
	} {
		var seconds, bytes [2]float64
		for i, n := range []int{3000, 30_000} {
			spec := c.before + strings.Repeat(c.each, n) + c.after
			work := func() {
				if p, err := registry.Parse(spec); (err == nil) != c.valid {
					log.Fatalf("%s: the error is %v", c.what, err)
				} else if c.valid {
					sink = must(p.Key()).Sum64()
				}
			}
			seconds[i], bytes[i] = perCall(work).Seconds(), allocated(work)
		}
		fmt.Fprintf(out, "%s\t%.1fx\t%.1fx\n", c.what, seconds[1]/seconds[0], bytes[1]/bytes[0])
	}
}

// allocated returns the bytes that work allocates when no pooled buffer is at hand.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}
