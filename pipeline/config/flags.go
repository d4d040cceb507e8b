package config

import (
	"flag"
	"fmt"
	"strings"

	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Bind defines a flag in set for each option and alias of def, and makes set.Usage
// print the set's name and [Usage]. Parse set, or add it to pflag with AddGoFlagSet; then pass the
// result to [Load], which checks the values. As with any flag, a name that set has
// already causes a panic.
func Bind[T any](def *pipeline.Definition[T], set *flag.FlagSet) Source {
	entry, err := entryOf(def)
	if err != nil {
		return layered.Failing(err)
	}
	set.Usage = func() {
		fmt.Fprintf(set.Output(), "%s\n\n%s", strings.TrimSuffix("Usage of "+set.Name(), " of ")+":", Usage(set))
	}
	return layered.Bind(entry, set)
}

// Usage returns help for all flags of set, with those from [Bind] under their groups.
func Usage(set *flag.FlagSet) string { return layered.Usage(set) }

// GFlags reads args, which do not include the program's name, as gflags 2.2 does:
// with --noflag, --flag value, --flagfile, --fromenv, --tryfromenv and --undefok.
// The sections of a flag file are matched against program, usually os.Args[0].
func GFlags(program string, args []string) Source { return layered.GFlags(program, args) }

// LLVM reads flags as llvm::cl does. The zero value suits options that are plain
// flags, and lists that are split at commas.
type LLVM struct {
	ValueFlags []string // enums whose words are flags themselves, as -O3 is
	Unsplit    []string // lists that take one item a flag, commas and all
}

// Flags reads args, which do not include the program's name.
func (c LLVM) Flags(args []string) Source { return layered.LLVM(c).Flags(args) }

// EnvFlags reads the flags that a variable holds, if it is set. White space
// separates them; quotes and backslashes protect it. [LLVM.Flags] continues the
// same command line, so a list that both give has the items of both.
func (c LLVM) EnvFlags(variable string) Source { return layered.LLVM(c).EnvFlags(variable) }

// Style says how people are used to giving a set of options. An option struct declares
// it with the method
//
//	FlagStyle() config.Style
//
// and the `options` command of package cli follows it. The zero value reads flags as
// llvm::cl does.
type Style struct {
	GFlags        bool   // flags are read by [GFlags], not by LLVM
	LLVM          LLVM   // the spelling of llvm::cl's flags
	FlagsVariable string // a variable that holds such flags, if there is one
	OnlySettings  bool   // text is always read by [Settings], never by [Spec]
}
