package upgrade

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
)

const (
	// likely is the least likeness of a rename. A wrong guess misleads more than none.
	likely = 0.7
	// maxPairs bounds the search. Past it the catalogs are of different tools, and
	// nothing is a rename.
	maxPairs = 250_000
)

// matching says what became of the names that are gone.
type matching struct {
	added            []string
	newName, oldName map[string]string
	advice           map[string]string // by old name, for those that the table knows
}

// match asks the table of migrations about each name that is gone, and guesses the rest.
func match(gone, added []string, retired func(string) (migration.Migration, bool), likeness func(gone, added string) float64) matching {
	m := matching{added: added, newName: map[string]string{}, oldName: map[string]string{}, advice: map[string]string{}}
	var unexplained []string
	for _, name := range gone {
		row, known := retired(name)
		isRename := row.New != "" && row.New == row.NewName() && row.With == ""
		if !known || isRename && !slices.Contains(added, row.New) {
			unexplained = append(unexplained, name)
			continue
		}
		m.advice[name] = row.Hint()
		if isRename {
			m.newName[name] = row.New
			m.oldName[row.New] = name
		}
	}
	unclaimed := slices.DeleteFunc(slices.Clone(added), func(name string) bool { return m.oldName[name] != "" })
	newName, oldName := renames(unexplained, unclaimed, likeness)
	maps.Copy(m.newName, newName)
	maps.Copy(m.oldName, oldName)
	return m
}

// renames pairs names that are gone with new ones, the most alike first.
func renames(gone, added []string, likeness func(gone, added string) float64) (newName, oldName map[string]string) {
	if int64(len(gone))*int64(len(added)) > maxPairs {
		return nil, nil
	}
	type pair struct {
		gone, added string
		likeness    float64
	}
	var pairs []pair
	for _, a := range gone {
		for _, b := range added {
			if l := likeness(a, b); l >= likely {
				pairs = append(pairs, pair{a, b, l})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	newName, oldName = map[string]string{}, map[string]string{}
	for _, p := range pairs {
		if newName[p.gone] == "" && oldName[p.added] == "" {
			newName[p.gone], oldName[p.added] = p.added, p.gone
		}
	}
	return newName, oldName
}

// nameLikeness is the share of their words that two names have in common.
func nameLikeness(a, b string) float64 {
	if len(a) > 6 && suggest.Distance(a, b, 1) <= 1 {
		return 0.9
	}
	x, y := words(a), words(b)
	return overlap(x, y)
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

func overlap(a, b []string) float64 {
	return float64(len(a)-len(only(a, b))+len(b)-len(only(b, a))) / float64(max(len(a)+len(b), 1))
}

func entryLikeness(a, b *model.Entry) float64 {
	likeness := nameLikeness(a.Name, b.Name)
	if a.Help != "" && a.Help == b.Help {
		likeness += 0.5
	}
	if len(a.Fields) > 0 && len(b.Fields) > 0 {
		likeness += 0.4 * overlap(a.Names(), b.Names())
	}
	return likeness
}

func optionLikeness(f, g *model.Field) float64 {
	likeness := nameLikeness(f.Name, g.Name)
	if f.Help != "" && f.Help == g.Help {
		likeness += 0.5
	}
	if f.Kind != g.Kind {
		return likeness - 0.2
	}
	if f.ToolDefault.Equal(g.ToolDefault) {
		likeness += 0.1
	}
	return likeness
}
