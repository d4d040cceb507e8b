package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// A point is one configuration of the grid.
type point struct {
	vectorize    bool
	size, unroll int
	tiles        string
	schedule     string
}

func grid(schedule string) []point {
	var points []point
	for _, vectors := range []point{{size: 8}, {vectorize: true, size: 4}, {vectorize: true, size: 8}, {vectorize: true, size: 16}} {
		for _, tiles := range []string{"", "16,16", "5,7", "8"} {
			for _, unroll := range []int{1, 2} {
				for _, schedule := range []string{"", schedule} {
					points = append(points, point{vectors.vectorize, vectors.size, unroll, tiles, schedule})
				}
			}
		}
	}
	return points
}

// fresh compiles the kernel with the tool alone. No code of pipeopt writes its pipeline.
func (p project) fresh(at point) string {
	p.Helper()
	when := func(condition bool, format string, value any) string {
		if !condition {
			return ""
		}
		return fmt.Sprintf(format, value)
	}
	return p.pipe(p.read(p.kernel), p.mlirOpt, "--pass-pipeline=builtin.module("+
		when(at.schedule != "", "transform-preload-library{transform-library-paths=%s},transform-interpreter,", at.schedule)+
		"one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},"+
		"func.func(convert-linalg-to-affine-loops"+
		when(at.vectorize, ",affine-super-vectorize{virtual-vector-size=%d}", at.size)+
		when(at.tiles != "", ",affine-loop-tile{tile-sizes=%s}", at.tiles)+
		when(at.unroll > 1, ",affine-loop-unroll{unroll-factor=%d}", at.unroll)+
		"),convert-vector-to-scf,lower-affine,convert-scf-to-cf,expand-strided-metadata,"+
		"convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)")
}

func (at point) flags() []string {
	return []string{
		"-vectorize=" + strconv.FormatBool(at.vectorize), "-vector-size", strconv.Itoa(at.size),
		"-tile-sizes=" + at.tiles, "-unroll", strconv.Itoa(at.unroll), "-schedule=" + at.schedule,
	}
}

type spelling struct{ env, flags []string }

func (at point) respellings() []spelling {
	// The shortest spec leaves out defaults; the longest has each value in an odd form.
	defaults := []string{"vectorize=false", "vector-size=8", "tile-sizes=", "unroll=1", "schedule="}
	short := ""
	for _, option := range []string{
		fmt.Sprint("vectorize=", at.vectorize), fmt.Sprint("vector-size=", at.size),
		"tile-sizes=" + at.tiles, fmt.Sprint("unroll=", at.unroll), "schedule=" + at.schedule,
	} {
		if !slices.Contains(defaults, option) {
			short += strings.TrimSuffix(option, "=true") + " "
		}
	}
	long := fmt.Sprintf("// tuned\nlower<schedule=%q; unroll=0b%b;\n\ttile-sizes={%s} vector-size=%#x vectorize=%s>",
		at.schedule, at.unroll, at.tiles, at.size, strings.ToUpper(strconv.FormatBool(at.vectorize)))
	return []spelling{
		{flags: []string{"-spec", "lower{" + short + "}"}},
		{flags: []string{"-spec", long, "-threads=false"}},
		{env: []string{
			fmt.Sprint("DRIVER_VECTORIZE=", at.vectorize), fmt.Sprint("DRIVER_VECTOR_SIZE=", at.size),
			"DRIVER_TILE_SIZES=" + at.tiles, fmt.Sprint("DRIVER_UNROLL=", at.unroll), "DRIVER_SCHEDULE=" + at.schedule,
		}},
		{env: []string{"DRIVER_UNROLL=7"}, flags: append(at.flags(), "-spec", "lower{vector-size=64 tile-sizes=2}")},
	}
}

func TestGrid(t *testing.T) {
	testenv.Lengthy(t)
	p := newProject(t)
	points := grid(p.schedule)
	// All are stored before any is fetched, so one that took another's place would show.
	for _, at := range points {
		code, _ := p.expect("miss", at.flags()...)
		p.expectResult(code, sum)
	}
	outputs := map[string]bool{}
	for _, at := range points {
		want := p.fresh(at)
		outputs[want] = true
		for _, s := range at.respellings() {
			for _, setting := range s.env {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			if got, _ := p.expect("hit", s.flags...); got != want {
				t.Errorf("%q: the hit is not what a fresh compile of %+v gives", s, at)
			}
			for _, setting := range s.env {
				name, _, _ := strings.Cut(setting, "=")
				p.must(os.Unsetenv(name))
			}
		}
	}
	t.Logf("%d configurations gave %d different outputs", len(points), len(outputs))
	if len(outputs) < 50 {
		t.Error("too few outputs differ for a wrong hit to be noticed")
	}
}
