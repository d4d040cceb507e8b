package report

// Codes returns every code of this package, so that one a user types can be checked.
func Codes() []Code {
	return []Code{
		Advice, Ambiguous, BadAnchor, BadConfig, BadFlag, BadMemo, BadPart, BadRunLine, BadValue, BrokenIR, BelowZ16, ChangedDefault,
		ChangedJob, ChangedMeaning, ChangedNesting, CommaInValue, Cycle, Deprecated, DroppedPipeline, Empty, EmptyKey,
		EmptyValue, Encoding, IgnoredValue, Invalid, LegacyFlags, Limit, NearMiss, NeedsHost, NoFlagForm,
		NoImplementation, NoKey, NoSpace, NotAFlag, NotInCatalog, NotInTool, NotMLIR, NotOpt, NowFails, NowLeaves, Octal, OddCharacter,
		OutOfRange, OuterAnchor, Overridden, PassFailed, PipelineOnly, PipelineString, RemovedPass, RepeatedAnchor,
		RepeatedOption, Required, SkippedSection, Spacing, Syntax, TestOnly, TooMany, Unclosed, UnknownAnchor,
		UnknownEnv, UnknownOption, UnknownPass, Unprintable, Unreadable, Unschedulable, ValueRules, WrongAnchor,
	}
}
