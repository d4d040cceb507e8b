package extract

import (
	"bytes"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// applyPass is the operation by which a transform script runs a pass.
const applyPass = "apply_registered_pass"

var appliedName = lazy.Regexp(`^[^/"]*\btransform\.` + applyPass + `\s+"([^"\\]+)"`)

// findAppliedPass visits the name that the current line gives to that operation, if any.
func findAppliedPass(lines *lineReader, visit func(Item)) {
	if !bytes.Contains(lines.bytes, []byte(applyPass)) {
		return
	}
	if at := appliedName().FindSubmatchIndex(lines.bytes); at != nil {
		visit(Item{Kind: PassName, Text: Word{Text: lines.line().Slice(at[2], at[3]).Inside(origin.Without(`"\{},`))}})
	}
}
