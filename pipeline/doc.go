// Package pipeline declares, parses and keys MLIR-style pass pipelines.
//
// One struct declares a pass's options. It drives parsing, checking, printing
// and the cache key, so that two configurations that can compile differently
// never share a key.
//
//	type Options struct {
//		Vectorize  pipeline.Option[bool]      `opt:"vectorize" help:"Emit vector code"`
//		VectorSize pipeline.Option[int64]     `opt:"vector-size" default:"8" min:"1"`
//		TileSizes  pipeline.ListOption[int64] `opt:"tile-sizes,optional"`
//	}
//
// There are four things to learn:
//
//   - [Define] turns such a struct into a [Definition], which parses, prints and
//     keys it. [Bind] does the same for a pass of a catalog.
//   - A [Registry] holds definitions and catalogs, and parses whole specs such as
//     "builtin.module(func.func(cse),lower{vectorize})". [Build] makes the same
//     without text.
//   - The resulting [Pipeline] yields each pass as a [Step], whose typed options
//     come from [Definition.Options]. [Pipeline.Rewrite] edits it.
//   - A [Key] covers the pipeline and whatever a [KeyPart] adds.
//
// # Tags
//
// Every field is an [Option], a [ListOption] or an embedded struct of them.
//
//	opt:"name,flags"   the option's name, then any of these flags:
//	    optional       absent is a state of its own; there is no default
//	    required       it must be given
//	    nokey          it cannot change the output, so it stays out of the key
//	    file           it names an input file or folder, whose content enters the key
//	    nocase         the words of an enum match in any case
//	    anchor=func    the pipeline that it holds is for that operation; see package run
//	default:"8"        the value when not given, spelt as in a spec; else zero
//	min:"1" max:"64"   the range of a number or duration, or of each item
//	enum:"a,b"         the words or integers that it may be; a last * allows other words
//	alias:"a,b"        other names
//	oldname:"a,b"      other names that raise a warning
//	deprecated:"text"  advice to show whenever the option is given
//	host:"native|"     values, split by |, that leave a choice to the machine, so that
//	                   a key needs a part named "host"; *x* is any value that holds x
//	help:"text"        one line of help
//	group:"name"       a heading for help; on an embedded struct, for all its options
//
// Tags of other packages are allowed, but a near miss of one of these is an error.
//
// An option struct, and each struct that it embeds, may have the methods
//
//	Validate() error             // rules across fields
//	Warnings() []diag.Diagnostic // likely mistakes
//
// A diagnostic that names an option points at it, so Validate may return a
// *[diag.Error] too.
//
// # Errors and limits
//
// Invalid input gives a *[diag.Error] that holds every problem found. Warnings go
// to [OnWarning]. A spec may have 1 MiB and nest 64 levels. Its pipelines may
// expand to 262,144 steps, with 1,048,576 options in all and 32 MiB of key text.
//
// Definitions, registries, pipelines and keys are immutable and safe for
// concurrent use.
package pipeline
