package run

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// analysisCache holds the results of analyses for one run. Operations are its keys.
type analysisCache struct {
	used atomic.Bool // so that a run with no analyses takes no lock

	mutex   sync.Mutex
	results map[any]map[*analysis]any
	inside  map[any]operations // those with results, for each operation around them
	loose   operations         // those with results whose place is not known, which any change may touch
}

type operations map[any]struct{}

func (c *analysisCache) get(ir any, a *analysis) (result any, kept bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	result, kept = c.results[ir][a]
	return result, kept
}

// put keeps a result. at is the visit of ir, or nil if the run is not at or inside it.
func (c *analysisCache) put(ir any, at *visit, a *analysis, result any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.used.Swap(true) {
		c.results, c.inside, c.loose = map[any]map[*analysis]any{}, map[any]operations{}, operations{}
	}
	if c.results[ir] == nil {
		c.results[ir] = map[*analysis]any{}
	}
	c.results[ir][a] = result
	c.loose[ir] = struct{}{}
	if at != nil {
		c.place(at)
	}
}

// place records what is around an operation that is loose.
func (c *analysisCache) place(at *visit) {
	for outer := at.parent; outer != nil; outer = outer.parent {
		if !hasIdentity(outer.ir) {
			return
		}
		if c.inside[outer.ir] == nil {
			c.inside[outer.ir] = operations{}
		}
		c.inside[outer.ir][at.ir] = struct{}{}
	}
	delete(c.loose, at.ir)
}

// adopt places the operations of an anchor that passes outside it have asked about.
func (c *analysisCache) adopt(visits []visit) {
	if !c.used.Load() {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for i := range visits {
		if at := &visits[i]; hasIdentity(at.ir) && c.results[at.ir] != nil {
			c.place(at) // again, too, as a pass that preserves an analysis may have moved it
		}
	}
}

// drop forgets what a change to an operation makes stale.
func (c *analysisCache) drop(changed *visit, preserved []*analysis) {
	if !c.used.Load() {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	forget := func(ir any, _ struct{}) (gone bool) {
		maps.DeleteFunc(c.results[ir], func(a *analysis, _ any) bool { return !slices.Contains(preserved, a) })
		if len(c.results[ir]) == 0 {
			delete(c.results, ir)
		}
		return c.results[ir] == nil
	}
	maps.DeleteFunc(c.loose, forget)
	if hasIdentity(changed.ir) {
		maps.DeleteFunc(c.inside[changed.ir], forget)
	}
	for v := changed; v != nil; v = v.parent {
		if hasIdentity(v.ir) {
			forget(v.ir, struct{}{})
		}
	}
}
