package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	search "github.com/pipeopt/pipeopt/internal/tools/tune"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// The values of a pass that is varied as a whole.
const with, without = "on", "off"

// variation is one text of what to vary.
type variation struct {
	text   string
	passes []int  // by their numbers in the pipeline
	option string // empty if the passes come and go
	axes   []search.Axis
}

func (v *variation) overlaps(other *variation) bool {
	return v.option == other.option && slices.ContainsFunc(v.passes, func(i int) bool { return slices.Contains(other.passes, i) })
}

func mistake(text, hint, format string, args ...any) error {
	return report.Fail(report.BadValue, hint, "cannot vary %s: %s", printable.Quote(text), fmt.Sprintf(format, args...))
}

func parseVariation(text string, passes []pipeline.Step) (*variation, error) {
	v := &variation{text: text}
	name, values, hasValues := strings.Cut(strings.TrimSpace(text), "=")
	address, option, hasOption := strings.Cut(name, ":")
	if hasValues && !hasOption || hasOption && option == "" {
		return nil, mistake(text, "write PASS, PASS:OPTION or PASS:OPTION=VALUES", "it names no option")
	}
	if err := v.find(address, passes); err != nil {
		return nil, err
	}
	if !hasOption {
		v.axes = []search.Axis{{Name: address, Words: []string{with, without}}}
		return v, nil
	}
	pass := passes[v.passes[0]]
	v.option = option
	field := &model.Field{Kind: model.Unknown}
	if entry := entryOf(pass); entry != nil {
		if field = entry.Lookup(option); field == nil {
			return nil, v.check(pass, "") // which names the nearest option
		}
		v.option = field.Name
	}
	var err error
	if hasValues {
		err = v.readValues(values, field)
	} else {
		err = v.takeDeclared(field)
	}
	for i := range v.axes {
		axis := &v.axes[i]
		if axis.Name = name; len(v.axes) > 1 {
			axis.Name += fmt.Sprintf("[%d]", i+1)
		}
		toCheck := axis.Words
		if toCheck == nil {
			toCheck = []string{strconv.FormatInt(axis.Low, 10), strconv.FormatInt(axis.High, 10)}
		}
		for _, value := range toCheck {
			if err == nil {
				err = v.check(pass, value)
			}
		}
	}
	return v, err
}

func entryOf(pass pipeline.Step) *model.Entry {
	nodes, _ := model.NodesOf(pass) // a step of a pipeline has one
	return nodes[0].Entry
}

// find sets the passes that NAME or NAME#PLACE stands for.
func (v *variation) find(address string, passes []pipeline.Step) error {
	name, place, hasPlace := strings.Cut(address, "#")
	var names []string
	for i, pass := range passes {
		names = append(names, pass.Name())
		if entry := entryOf(pass); pass.Name() == name || entry != nil && slices.Contains(entry.Aliases, name) {
			v.passes = append(v.passes, i)
		}
	}
	if len(v.passes) == 0 {
		return mistake(v.text, suggest.Hint(name, names, "add the pass to the pipeline; if a registered pipeline holds it, write out that one's passes"), "the pipeline has no pass %s", printable.Quote(name))
	}
	if !hasPlace {
		return nil
	}
	n, err := strconv.Atoi(place)
	if err != nil || n < 1 || n > len(v.passes) {
		return mistake(v.text, fmt.Sprintf("its places go from 1 to %d", len(v.passes)), "the pass has no place %s", printable.Quote(place))
	}
	v.passes = v.passes[n-1 : n]
	return nil
}

// check returns the error of setting one value, whatever the other options are.
func (v *variation) check(pass pipeline.Step, value string) error {
	_, err := pass.Set(v.option, value, func(config *resolve.Config) { config.MoreEdits = true })
	if invalid := (*diag.Error)(nil); errors.As(err, &invalid) {
		first := invalid.Diagnostics[0]
		return report.Fail(first.Code, first.Hint, "cannot vary %s: %s", printable.Quote(v.text), first.Message)
	}
	return err
}

func (v *variation) takeDeclared(field *model.Field) error {
	var axis search.Axis
	var err error
	switch {
	case field.List:
		return mistake(v.text, "give values for each item, as in =1..64*2,4|8", "the length of a list is not declared")
	case field.Kind == model.Bool:
		axis.Words = []string{"false", "true"}
	case field.Kind == model.Enum && len(field.Enum) > 0:
		axis.Words = field.Enum
	case field.Allowed != nil:
		axis = search.Axis{Words: field.Allowed, Ordered: true}
	case (field.Kind == model.Int || field.Kind == model.Uint) && field.Min != "" && field.Max != "":
		axis, err = v.readRange(field.Min, field.Max, "")
	default:
		return mistake(v.text, "give its values, as in =1..16, =1..128*2 or =2|4|8", "the option declares no set or range of values")
	}
	v.axes = []search.Axis{axis}
	return err
}

var rangeSyntax = lazy.Regexp(`^([-+]?\d+)\.\.([-+]?\d+)(?:\*(\d+))?$`)

func (v *variation) readValues(text string, field *model.Field) error {
	items := []string{text}
	if field.List || field.Kind == model.Unknown {
		items = strings.Split(text, ",")
	}
	for _, item := range items {
		axis := search.Axis{Ordered: true}
		var err error
		if ends := rangeSyntax().FindStringSubmatch(strings.TrimSpace(item)); ends != nil {
			axis, err = v.readRange(ends[1], ends[2], ends[3])
		} else {
			for _, word := range strings.Split(item, "|") {
				if word = strings.TrimSpace(word); word == "" && field.Kind != model.String {
					return mistake(v.text, "write values as 1..16, 1..128*2 or 2|4|8", "a value is empty")
				}
				_, notNumber := strconv.ParseFloat(word, 64)
				axis.Ordered = axis.Ordered && notNumber == nil
				if !slices.Contains(axis.Words, word) {
					axis.Words = append(axis.Words, word)
				}
			}
		}
		if err != nil {
			return err
		}
		v.axes = append(v.axes, axis)
	}
	return nil
}

// readRange returns the integers from one to another or, with a factor, each multiple of the one before.
func (v *variation) readRange(from, to, times string) (search.Axis, error) {
	low, lowErr := strconv.ParseInt(from, 10, 64)
	high, highErr := strconv.ParseInt(to, 10, 64)
	switch {
	case lowErr != nil || highErr != nil:
		return search.Axis{}, mistake(v.text, fmt.Sprintf("keep it within ±%d", int64(math.MaxInt64)), "the range is too wide")
	case low > high:
		return search.Axis{}, mistake(v.text, fmt.Sprintf("write %d..%d", high, low), "the range is empty")
	case times == "":
		return search.Axis{Low: low, High: high, Ordered: true}, nil
	}
	factor, err := strconv.ParseInt(times, 10, 64)
	if err != nil || factor < 2 || low < 1 {
		return search.Axis{}, mistake(v.text, "start at 1 or more, with a factor of 2 or more", "the range does not grow")
	}
	axis := search.Axis{Ordered: true}
	for n := low; ; n *= factor {
		if axis.Words = append(axis.Words, strconv.FormatInt(n, 10)); n > high/factor {
			return axis, nil
		}
	}
}
