package commands

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/report"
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
		ID          string    `json:"id"`
		Description sarifText `json:"shortDescription"`
		Help        sarifText `json:"help"`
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
		RuleID       string            `json:"ruleId"`
		Level        diag.Severity     `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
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
	alike   map[string]int // how many findings so far have each fingerprint
}

func (s *checkSARIF) diagnostic(d diag.Diagnostic) {
	if !slices.ContainsFunc(s.rules, func(rule sarifRule) bool { return rule.ID == d.Code }) {
		s.rules = append(s.rules, ruleOf(d))
	}
	file := sarifFile{fileURI(d.File)}
	message := sarifBraces.Replace(strings.TrimSuffix(d.Message+"; "+d.Hint, "; "))
	result := sarifResult{
		RuleID: d.Code, Level: d.Severity, Message: sarifText{message},
		Locations:    []sarifLocation{{sarifPlace{file, regionOf(d.Start, d.End)}}},
		Fingerprints: map[string]string{"pipeopt/v1": s.fingerprint(file, d)},
	}
	if !d.Edit.IsZero() {
		replacement := sarifReplacement{regionOf(d.Edit.Start, d.Edit.End), sarifText{d.Edit.Text}}
		result.Fixes = []sarifFix{{[]sarifChange{{file, []sarifReplacement{replacement}}}}}
	}
	s.results = append(s.results, result)
}

// ruleOf describes the rule that d is the first finding of.
func ruleOf(d diag.Diagnostic) sarifRule {
	description := cmp.Or(report.Describe(d.Code), d.Message)
	help := "An error cannot be silenced: mend the pipeline, or name the tool's passes and flags in pipeopt.toml."
	if d.Severity == diag.SeverityWarning {
		help = "If this is meant, silence it with the comment `pipeopt:ignore " + d.Code + "`, or with `no-warn` in pipeopt.toml."
	}
	return sarifRule{d.Code, sarifText{sarifBraces.Replace(description)}, sarifText{sarifBraces.Replace(description + ". " + help)}}
}

// fingerprint identifies a finding even after lines are added above it.
func (s *checkSARIF) fingerprint(file sarifFile, d diag.Diagnostic) string {
	sum := content.Bytes(fmt.Appendf(nil, "%q", []string{file.URI, d.Code, d.Pass, d.Option, strings.TrimSpace(d.Source)}))[:16]
	if s.alike == nil {
		s.alike = map[string]int{}
	}
	s.alike[sum]++
	return fmt.Sprint(sum, ":", s.alike[sum])
}

func regionOf(start, end diag.Position) *sarifRegion {
	if start.Line == 0 { // services drop a finding that has no region
		return &sarifRegion{1, 1, 1, 1}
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
