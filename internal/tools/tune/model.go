package tune

import "math"

// The model's constants, in units of an axis's length and of the spread of the ranks.
const (
	reach     = 0.4  // how far along an ordered axis a result says much
	unrelated = 0.3  // how alike two values are of an axis with no order
	noise     = 0.03 // the variance of a measurement
	curiosity = 1.0  // the standard deviations by which the unknown is hoped to be good
)

// model is a Gaussian process over the ranks of the scores. Ranks serve for any unit, and keep
// one very bad result from hiding the differences among good ones. No library is used, since goptuna's
// TPE found worse results on the recorded spaces; docs/performance.md has the figures.
type model struct {
	axes     []Axis
	points   [][]float64 // positions on the axes
	cholesky [][]float64 // the rows of the covariance's lower triangular factor
	weights  []float64   // the ranks, solved against that factor
}

func fit(axes []Axis, seen []*observation) *model {
	m := &model{axes: axes}
	for _, o := range seen {
		at := m.positions(o.point)
		row := m.solve(at)
		diagonal := math.Sqrt(max(1+noise-dot(row, row), noise))
		weight := 0.0 // a point that waits for its score is taken to be as the model expects
		if !math.IsNaN(o.score) {
			weight = (rank(o.score, seen) - dot(row, m.weights)) / diagonal
		}
		m.points, m.cholesky, m.weights = append(m.points, at), append(m.cholesky, append(row, diagonal)), append(m.weights, weight)
	}
	return m
}

// rank returns where a score stands among the others, scaled to a mean of 0 and a variance of about 1.
func rank(score float64, seen []*observation) float64 {
	balance := 0.0
	for _, o := range seen {
		if o.score < score {
			balance++
		} else if o.score > score {
			balance--
		}
	}
	return math.Sqrt(3) * balance / float64(len(seen))
}

// hope returns the rank that a point may have with some luck.
func (m *model) hope(p point) float64 {
	row := m.solve(m.positions(p))
	return dot(row, m.weights) - curiosity*math.Sqrt(max(1-dot(row, row), 0))
}

func (m *model) positions(p point) []float64 {
	at := make([]float64, len(p))
	for i, axis := range m.axes {
		at[i] = axis.position(p[i])
	}
	return at
}

// solve returns the covariances of a point with the known ones, solved against the factor.
func (m *model) solve(at []float64) []float64 {
	row := make([]float64, 0, len(m.points)+1)
	for i, known := range m.points {
		row = append(row, (m.covariance(at, known)-dot(row, m.cholesky[i]))/m.cholesky[i][i])
	}
	return row
}

// covariance has a part for what each axis does alone, and one for what they do together.
func (m *model) covariance(a, b []float64) float64 {
	sum, product := 0.0, 1.0
	for i, axis := range m.axes {
		alike := 1.0
		if distance := (a[i] - b[i]) / reach; axis.Ordered {
			alike = math.Exp(-distance * distance)
		} else if distance != 0 {
			alike = unrelated
		}
		sum, product = sum+alike, product*alike
	}
	return (sum/float64(len(m.axes)) + product) / 2
}

// dot goes by the length of a.
func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
