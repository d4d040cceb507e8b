package report

// Codes returns every code of this package, so that one a user types can be checked.
func Codes() []Code {
	return []Code{
		Advice, BadAnchor, BadConfig, BadFlag, BadPart, BadRunLine, BadValue, BelowZ16, ChangedDefault,
		ChangedMeaning, ChangedNesting, CommaInValue, Cycle, Deprecated, DroppedPipeline, Empty, EmptyKey, EmptyValue,
		Encoding, IgnoredValue, Invalid, Limit, NeedsHost, NoFlagForm, NoKey, NoSpace, NotAFlag, NotInTool, NotMLIR, Octal,
		OddCharacter, OutOfRange, OuterAnchor, Overridden, PipelineString, RepeatedAnchor, RepeatedOption, Required,
		SkippedSection, Spacing, Syntax, TooMany, Unclosed, UnknownAnchor, UnknownEnv, UnknownOption, UnknownPass,
		Unprintable, Unreadable, Unschedulable, WrongAnchor,
		NoImplementation, PassFailed,
	}
}
