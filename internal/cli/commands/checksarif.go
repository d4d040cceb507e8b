package commands

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/version"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// The part of SARIF 2.1.0 that a check fills in.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Properties  lint.Summary      `json:"properties"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifNotice `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotice struct {
		Level   diag.Severity `json:"level"`
		Message sarifText     `json:"message"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     diag.Severity   `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Fixes     []sarifFix      `json:"fixes,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical sarifPlace `json:"physicalLocation"`
	}
	sarifPlace struct {
		File   sarifFile    `json:"artifactLocation"`
		Region *sarifRegion `json:"region,omitempty"`
	}
	sarifFile struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifFix struct {
		Changes []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		File         sarifFile          `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  *sarifRegion `json:"deletedRegion"`
		Inserted sarifText    `json:"insertedContent"`
	}
)

// sarifBraces escapes what would be a placeholder in a message.
var sarifBraces = strings.NewReplacer("{", "{{", "}", "}}")

// checkSARIF collects the findings for code scanning services.
type checkSARIF struct {
	out     *console.Stream
	program string
	rules   []sarifRule
	results []sarifResult
}

func (s *checkSARIF) diagnostic(d diag.Diagnostic) {
	if rule := (sarifRule{d.Code}); !slices.Contains(s.rules, rule) {
		s.rules = append(s.rules, rule)
	}
	file := sarifFile{fileURI(d.File)}
	message := sarifBraces.Replace(strings.TrimSuffix(d.Message+"; "+d.Hint, "; "))
	result := sarifResult{
		RuleID: d.Code, Level: d.Severity, Message: sarifText{message},
		Locations: []sarifLocation{{sarifPlace{file, regionOf(d.Start, d.End)}}},
	}
	if !d.Edit.IsZero() {
		replacement := sarifReplacement{regionOf(d.Edit.Start, d.Edit.End), sarifText{d.Edit.Text}}
		result.Fixes = []sarifFix{{[]sarifChange{{file, []sarifReplacement{replacement}}}}}
	}
	s.results = append(s.results, result)
}

func regionOf(start, end diag.Position) *sarifRegion {
	if start.Line == 0 {
		return nil
	}
	return &sarifRegion{start.Line, start.Column, end.Line, end.Column}
}

// fileURI keeps a relative path relative, as services resolve it in their checkout.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

func (*checkSARIF) skip(lint.Skip) {}

func (s *checkSARIF) finish(r checkResult) error {
	invocation := sarifInvocation{Successful: r.Unreadable == 0}
	if notice := r.notice(); notice != "" {
		invocation.Notifications = []sarifNotice{{diag.SeverityWarning, sarifText{notice}}}
	}
	run := sarifRun{
		Invocations: []sarifInvocation{invocation}, ColumnKind: "unicodeCodePoints",
		Results: append([]sarifResult{}, s.results...), Properties: r.Summary,
	}
	run.Tool.Driver = sarifDriver{s.program, version.String(), append([]sarifRule{}, s.rules...)}
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	return console.WriteJSON(s.out, sarifLog{schema, "2.1.0", []sarifRun{run}})
}
