package tune

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	blindChoices = 6    // made at random, before there is anything to learn from
	poolSize     = 1000 // the points that are weighed for one choice
	mostModelled = 128  // the work of a choice grows with the square of this
)

// chooser picks the points to try, and none twice.
type chooser struct {
	space  Space
	random *rand.Rand
	chosen map[string]bool
	seen   []*observation
}

// observation is a chosen point. Its score is NaN until it is known, and +Inf if it is ruled out.
type observation struct {
	point point
	score float64
}

func newChooser(space Space, seed uint64) *chooser {
	return &chooser{space: space, random: rand.New(rand.NewPCG(seed, 0)), chosen: map[string]bool{}}
}

// next returns the point to try, whose score the caller sets, or nil if it finds no new one.
// With learn unset, it picks at random.
func (c *chooser) next(learn bool) *observation {
	learn = learn && len(c.seen) >= blindChoices
	pool := c.pool(learn)
	if len(pool) == 0 {
		return nil
	}
	best := pool[c.random.IntN(len(pool))]
	if learn {
		m, lowest := fit(c.space.Axes, c.modelled()), math.Inf(1)
		for _, p := range pool {
			if hope := m.hope(p); hope < lowest {
				best, lowest = p, hope
			}
		}
	}
	c.chosen[best.id()] = true
	c.seen = append(c.seen, &observation{best, math.NaN()})
	return c.seen[len(c.seen)-1]
}

// pool returns points that have not been chosen: all of them if they are few, and else a
// sample. For learning, half of that lies near the best so far.
func (c *chooser) pool(learn bool) (pool []point) {
	add := func(p point) {
		if !c.chosen[p.id()] {
			pool = append(pool, p)
		}
	}
	if size := c.space.Size(); size <= uint64(poolSize+len(c.seen)) {
		for n := range size {
			add(c.space.nth(n))
		}
		return pool
	}
	leaders := byScore(c.seen)
	for i := range poolSize {
		p := make(point, len(c.space.Axes))
		for at, axis := range c.space.Axes {
			p[at] = axis.any(c.random)
		}
		if learn && i%2 == 0 {
			p = c.near(leaders[c.random.IntN(3)].point, p)
		}
		add(p)
	}
	return pool
}

// near returns a point that differs from p on one axis or a few. An axis with no order takes the other's value.
func (c *chooser) near(p, other point) point {
	moved := slices.Clone(p)
	for range 1 + c.random.IntN(3) {
		at := c.random.IntN(len(p))
		if axis := c.space.Axes[at]; axis.Ordered {
			moved[at] = axis.at(axis.position(p[at]) + c.random.NormFloat64()*c.random.Float64()/4)
		} else {
			moved[at] = other[at]
		}
	}
	return moved
}

// modelled returns the best observations and the latest.
func (c *chooser) modelled() []*observation {
	if len(c.seen) <= mostModelled {
		return c.seen
	}
	older := len(c.seen) - mostModelled/2
	return slices.Concat(byScore(c.seen[:older])[:mostModelled/2], c.seen[older:])
}

// byScore returns the observations with the best first, and those that wait for a score last.
func byScore(seen []*observation) []*observation {
	return slices.SortedStableFunc(slices.Values(seen), func(a, b *observation) int { return cmp.Compare(-b.score, -a.score) })
}
