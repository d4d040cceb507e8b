package report

// Describe returns a sentence on a code that a check commonly finds, without its full stop, or "".
func Describe(code Code) string {
	return map[Code]string{
		BadAnchor:       "An anchor is not the name of an operation",
		BadFlag:         "The tool refuses a flag, or the way that it is given",
		BadRunLine:      "lit cannot run a line of the test",
		BadValue:        "An option does not take that value",
		ChangedDefault:  "The default of an option differs between the two releases",
		ChangedJob:      "A pass leaves a part of its work to others in the new release",
		ChangedMeaning:  "The two releases read a value differently",
		ChangedNesting:  "The new release nests a flag under another operation",
		Deprecated:      "A pass or an option is on its way out",
		DroppedPipeline: "A later flag replaces a pipeline",
		EmptyValue:      "An empty value has a meaning that may not be meant",
		LegacyFlags:     "opt no longer takes a flag for each pass",
		NearMiss:        "A name that the catalog lacks is nearly a known one",
		NotMLIR:         "mlir-opt does not take this syntax",
		NotOpt:          "opt does not take this syntax",
		NowFails:        "A command works on the old tool and fails on the new one",
		NowLeaves:       "The new tool leaves a dialect that the old one does not",
		Octal:           "A number with a leading 0 is octal",
		OutOfRange:      "A value is outside the range of its option",
		OuterAnchor:     "The tool cannot run the pipeline on its implicit module",
		RemovedPass:     "A pass is gone from the new release",
		RepeatedAnchor:  "An anchor stands directly inside its namesake",
		RepeatedOption:  "An option is given twice",
		Syntax:          "The text is not a pipeline",
		Unclosed:        "A bracket or a quote is never closed",
		UnknownAnchor:   "No operation has the name of an anchor, so its passes never run",
		UnknownOption:   "A pass has no option of that name",
		UnknownPass:     "The tool has no pass of that name",
		Unreadable:      "A file cannot be read or written",
		Unschedulable:   "A pass cannot run on the operation that it is under",
		WrongAnchor:     "A pass is under another operation than its own",
	}[code]
}
