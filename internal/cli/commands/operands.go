package commands

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Operand is what the arguments of a command, or the values of a flag, are.
// Completion goes by it.
type Operand string

// The kinds of operand.
const (
	Words        Operand = "words" // nothing that can be completed
	Files        Operand = "files" // also folders and programs
	Specs        Operand = "specs"
	SpecsOrFiles Operand = "specs or files"
	OnePass      Operand = "one pass" // and after it, flags for its options
	Passes       Operand = "passes"
	Anchors      Operand = "anchors"
	Catalogs     Operand = "catalogs"
)

// operandAnnotation is the key of an Operand in the annotations of a command or flag.
const operandAnnotation = "pipeopt.operand"

// ArgumentsAre declares the arguments of cmd. Without it, they are Files.
func ArgumentsAre(cmd *cobra.Command, kind Operand) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[operandAnnotation] = string(kind)
}

// FlagsTake declares the values of flags that cmd has.
func FlagsTake(cmd *cobra.Command, kind Operand, names ...string) {
	for _, name := range names {
		flag := cmd.Flag(name)
		if flag.Annotations == nil {
			flag.Annotations = map[string][]string{}
		}
		flag.Annotations[operandAnnotation] = []string{string(kind)}
	}
}

// OtherFlagsTakeWords declares Words for the remaining flags of cmd and its
// subcommands, for which a shell would otherwise offer files.
func OtherFlagsTakeWords(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[operandAnnotation] == nil {
			FlagsTake(cmd, Words, flag.Name)
		}
	})
	for _, sub := range cmd.Commands() {
		OtherFlagsTakeWords(sub)
	}
}

// flagsTaking returns the names of the flags of cmd and its subcommands that take one kind of value.
func flagsTaking(cmd *cobra.Command, kind Operand) (names []string) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains(flag.Annotations[operandAnnotation], string(kind)) {
			names = append(names, flag.Name)
			if flag.Shorthand != "" {
				names = append(names, flag.Shorthand)
			}
		}
	})
	for _, sub := range cmd.Commands() {
		names = append(names, flagsTaking(sub, kind)...)
	}
	return names
}
