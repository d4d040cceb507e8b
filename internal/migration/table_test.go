package migration_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/catalog/upgrade"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

func tableOf(release int) model.Table {
	c, _ := mlir.Lookup(fmt.Sprint("mlir-", release))
	return model.TableOf(c)
}

// has reports whether a catalog takes the old text of a row.
func has(table model.Table, row migration.Migration) bool {
	entry := table.Lookup(row.Pass)
	if entry == nil || row.Option == "" {
		return entry != nil
	}
	f := entry.Lookup(row.Option)
	return f != nil && (row.Value == "" || f.Kind != model.Enum || slices.Contains(f.Enum, row.Value))
}

func TestTableAgreesWithTheCatalogs(t *testing.T) {
	quoted := regexp.MustCompile("`([a-z0-9]+(?:-[a-z0-9]+)+)[`{=]")
	for _, row := range migration.Migrations {
		next := tableOf(max(row.Last+1, 19))
		if has(next, row) || row.Last >= 19 && !has(tableOf(row.Last), row) {
			t.Errorf("it did not go after %d: %+v", row.Last, row)
		}
		names := []string{row.NewName()}
		for _, found := range quoted.FindAllStringSubmatch(row.Advice, -1) {
			names = append(names, found[1])
		}
		for _, name := range names {
			isOption := slices.ContainsFunc(next.Names(), func(pass string) bool { return next.Lookup(pass).Lookup(name) != nil })
			if name != "" && name != "test-convert-to-spirv" && next.Lookup(name) == nil && !isOption {
				t.Errorf("the next release lacks %s, which this row names: %+v", name, row)
			}
		}
	}
}

func TestTableCoversTheCatalogs(t *testing.T) {
	for release := 19; release < 22; release++ {
		for _, c := range upgrade.Compare(tableOf(release), tableOf(release+1)) {
			// conda-forge builds 20 and 21 without the test passes, which come back in 22.
			onlyInTests := strings.HasPrefix(c.Pass, "test-") || c.Option == "" && tableOf(22).Lookup(c.Pass) != nil
			_, listed := migration.ChangedDefaults[migration.PassOption{Pass: c.Pass, Option: c.Option}]
			switch {
			case c.Kind == upgrade.Removed && !onlyInTests && c.Advice == "":
				t.Errorf("after %d, the table lacks %+v", release, c)
			case c.Kind == upgrade.Default && !listed:
				t.Errorf("after %d, the table lacks %+v", release, c)
			}
		}
	}
}

func TestOldRowsAgreeWithTheOldTools(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts real tools")
	}
	for _, release := range []int{16, 17} {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			listed := probe.ListedPasses(compile(t, release, "", "--help"))
			for _, row := range migration.Migrations {
				found := slices.ContainsFunc(listed, func(l trial.Listed) bool {
					return l.Name == row.Pass && (row.Option == "" || slices.Contains(l.Options, row.Option))
				})
				needsCUDA := row.Pass == "gpu-to-cubin"
				if row.Last == release && !found && !needsCUDA || row.Last < release && found {
					t.Errorf("it did not go after %d: %+v", row.Last, row)
				}
			}
		})
	}
}
