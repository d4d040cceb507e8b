package store

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

const (
	// countsFile has lines of a number and an event. Each process appends its own,
	// so none ever waits for another.
	countsFile    = "pipeopt-counts"
	maxCountsSize = 1 << 20
)

// Event is something that is counted.
type Event string

// The events, besides those of [Uncacheable].
const (
	Hit        Event = "hit"
	RemoteHit  Event = "remote-hit"
	Miss       Event = "miss"
	Failure    Event = "failure"
	Difference Event = "difference"
	storeError Event = "store-error"
)

const uncacheablePrefix = "uncacheable:"

// Uncacheable returns the event of a run that could not be cached, for a reason
// of one word.
func Uncacheable(reason string) Event { return Event(uncacheablePrefix + reason) }

// Stats describes the local store. It is the JSON of `pipeopt cache stats`.
type Stats struct {
	Folder      string           `json:"folder"`
	Hits        int64            `json:"hits"`
	RemoteHits  int64            `json:"remote_hits"` // among the hits
	Misses      int64            `json:"misses"`
	Failures    int64            `json:"failures"` // among the misses
	Uncacheable int64            `json:"uncacheable"`
	Reasons     map[string]int64 `json:"reasons"` // of the uncacheable runs
	Differences int64            `json:"differences"`
	StoreErrors int64            `json:"store_errors"`
	Entries     int64            `json:"entries"`
	Bytes       int64            `json:"bytes"` // of disk space
	MaxBytes    int64            `json:"max_bytes"`
}

// Count counts an event. A count that cannot be written is lost.
func (s *Store) Count(event Event) {
	size, err := appendTo(s.file(countsFile), []byte("1 "+event+"\n"))
	if err == nil && size > maxCountsSize {
		s.sumCounts()
	}
}

// sumCounts replaces the lines of each event by one. Whoever moves the file away
// owns its lines.
func (s *Store) sumCounts() {
	mine := fmt.Sprintf("%s-%x", s.file(countsFile), rand.Uint64())
	if os.Rename(s.file(countsFile), mine) != nil {
		return
	}
	text, _ := os.ReadFile(mine)
	var sums []byte
	for event, n := range parseCounts(string(text)) {
		sums = fmt.Appendf(sums, "%d %s\n", n, event)
	}
	_, _ = appendTo(s.file(countsFile), sums)
	_ = os.Remove(mine)
}

// parseCounts skips what is no count, such as a line that a full disk cut short.
func parseCounts(text string) map[Event]int64 {
	counts := map[Event]int64{}
	for _, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) != 2 {
			continue
		}
		if n, err := strconv.ParseUint(fields[0], 10, 40); err == nil {
			counts[Event(fields[1])] += int64(n)
		}
	}
	return counts
}

// Stats returns the counts since the store was last cleared, and its size.
func (s *Store) Stats() (Stats, error) {
	if err := refuseSpecial(s.file(countsFile)); err != nil {
		return Stats{}, err
	}
	text, err := os.ReadFile(s.file(countsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Stats{}, err
	}
	counts := parseCounts(string(text))
	stats := Stats{
		Folder:      string(s.local),
		Hits:        counts[Hit] + counts[RemoteHit],
		RemoteHits:  counts[RemoteHit],
		Misses:      counts[Miss] + counts[Failure],
		Failures:    counts[Failure],
		Reasons:     map[string]int64{},
		Differences: counts[Difference],
		StoreErrors: counts[storeError],
		MaxBytes:    s.maxSize,
	}
	for event, n := range counts {
		if reason, ok := strings.CutPrefix(string(event), uncacheablePrefix); ok {
			stats.Uncacheable += n
			stats.Reasons[reason] = n
		}
	}
	files, err := s.local.list()
	var used usage
	for _, file := range files {
		stats.Bytes = used.add(file)
		if !file.temporary() && !strings.HasSuffix(file.path, lastKeySuffix) {
			stats.Entries++
		}
	}
	return stats, err
}
