package tune

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// Space is a set of pipelines: one for each choice of a value on every axis.
type Space struct {
	Axes []Axis
	Own  Candidate // the user's pipeline
	// Build returns the candidate with those values. An error rules it out.
	Build func(values []string) (Candidate, error)
}

// Candidate is a pipeline that may be tried.
type Candidate struct {
	Text   string
	Key    string            // equal for two that compile alike
	Passes passtree.Pipeline // as the compiler takes it
}

// Axis is one thing that varies: a pass, an option, or an item of a list.
type Axis struct {
	Name string
	// Words lists the values. If it is nil, they are the integers from Low to High.
	Words     []string
	Low, High int64
	Ordered   bool // neighbours are likely to give like results
}

// last returns the index of the last value. The count itself may not fit in 64 bits.
func (a Axis) last() uint64 {
	if a.Words != nil {
		return uint64(len(a.Words) - 1)
	}
	return uint64(a.High - a.Low)
}

func (a Axis) value(index uint64) string {
	if a.Words != nil {
		return a.Words[index]
	}
	return strconv.FormatInt(a.Low+int64(index), 10)
}

// A range with more values is searched on a logarithmic scale, since 2 differs from 4 as much
// as 2,000 from 4,000.
const mostLinear = 32

func (a Axis) isLogarithmic() bool { return a.Words == nil && a.last() >= mostLinear }

// position returns where a value lies on the axis, from 0 to 1.
func (a Axis) position(index uint64) float64 {
	if a.isLogarithmic() {
		return math.Log1p(float64(index)) / math.Log1p(float64(a.last()))
	}
	return float64(index) / float64(max(a.last(), 1))
}

// at is the inverse of position.
func (a Axis) at(position float64) uint64 {
	index := position * float64(a.last())
	if a.isLogarithmic() {
		index = math.Expm1(position * math.Log1p(float64(a.last())))
	}
	if index >= float64(a.last()) {
		return a.last()
	}
	return uint64(math.Round(max(index, 0)))
}

func (a Axis) any(random *rand.Rand) uint64 {
	if a.isLogarithmic() {
		return a.at(random.Float64())
	}
	return random.Uint64N(a.last() + 1)
}

// point holds the index of a value for each axis.
type point []uint64

func (p point) id() string {
	var text []byte
	for _, index := range p {
		text = append(strconv.AppendUint(text, index, 36), ' ')
	}
	return string(text)
}

// Size returns the number of points, or the largest uint64 if there are more.
func (s Space) Size() uint64 {
	size := uint64(1)
	for _, axis := range s.Axes {
		high, low := bits.Mul64(size, axis.last()+1)
		if high != 0 || low == 0 {
			return math.MaxUint64
		}
		size = low
	}
	return size
}

// nth returns a point by its number, which is below the size.
func (s Space) nth(n uint64) point {
	p := make(point, len(s.Axes))
	for i, axis := range s.Axes {
		p[i], n = n%(axis.last()+1), n/(axis.last()+1)
	}
	return p
}

func (s Space) values(p point) []string {
	values := make([]string, len(p))
	for i, axis := range s.Axes {
		values[i] = axis.value(p[i])
	}
	return values
}

// Handle lets a public type hold a space without exporting it.
type Handle struct{ space Space }

// Hold returns a handle on s.
func Hold(s Space) Handle { return Handle{s} }

func (h Handle) held() Space { return h.space }

// SpaceOf returns the space behind a value that embeds a handle.
func SpaceOf(h interface{ held() Space }) Space { return h.held() }
