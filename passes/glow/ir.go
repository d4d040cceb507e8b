package glow

import "github.com/pipeopt/pipeopt/pipeline"

// IRPipeline is glow-ir, the optimizer of Glow's low-level IR. It has no expansion.
var IRPipeline = pipeline.MustDefineLazily[IROptions](pipeline.Info{
	Name: "glow-ir", Version: "1", Opaque: true, Help: "The flags of Glow's low-level IR optimizer",
}, nil)

// IROptions are the eight options of the IR optimizer.
type IROptions struct {
	Optimize       pipeline.Option[bool]       `opt:"optimize-ir" default:"true" group:"ir-optimizer" help:"Run the IR passes; without it the other options do nothing"`
	Dump           pipeline.Option[bool]       `opt:"dump-ir,nokey" group:"ir-optimizer" help:"Show the IR after the last pass"`
	Debug          pipeline.Option[bool]       `opt:"instrument-debug" group:"ir-optimizer" help:"Make instructions dump their tensors"`
	DebugDir       pipeline.Option[string]     `opt:"instrument-debug-dir" default:"debug" group:"ir-optimizer" help:"Folder for those dumps"`
	DebugFormat    pipeline.Option[Format]     `opt:"instrument-debug-format" default:"console" enum:"console,bin,txt,rawbin,rawtxt" group:"ir-optimizer" help:"Form of those dumps"`
	DebugOnly      pipeline.ListOption[string] `opt:"instrument-debug-only" group:"ir-optimizer" help:"The instructions that dump; all if empty"`
	Instrument     pipeline.Option[bool]       `opt:"instrument-ir" group:"ir-optimizer" help:"Call hooks before and after instructions"`
	InstrumentOnly pipeline.ListOption[string] `opt:"instrument-ir-only" group:"ir-optimizer" help:"The instructions that call hooks; all if empty"`
}

// Format is the form of a tensor dump.
type Format string

// The forms of a dump. The raw ones leave out the tensor's type.
const (
	FormatConsole Format = "console"
	FormatBin     Format = "bin"
	FormatTxt     Format = "txt"
	FormatRawBin  Format = "rawbin"
	FormatRawTxt  Format = "rawtxt"
)
