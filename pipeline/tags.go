package pipeline

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

var optionTags = []string{
	"opt", "default", "min", "max", "enum", "alias", "oldname", "deprecated", "host", "help", "group",
}

var optionFlags = []string{"optional", "required", "nokey", "file", "nocase"}

// checkForeignTag refuses a key that was probably meant for us, since it would
// silently do nothing. Any other belongs to another package, such as encoding/json.
func checkForeignTag(key string, known []string) error {
	lower := strings.ToLower(key)
	switch {
	case key == "" || strings.ContainsAny(key, " \t\",;"):
		return fmt.Errorf("%q cannot be the key of a tag; only spaces separate tags", key)
	case slices.Contains(optionFlags, lower):
		return fmt.Errorf(`unknown tag %q; it is a flag, so write opt:"name,%s"`, key, lower)
	case slices.Contains(optionTags, key):
		return fmt.Errorf("the tag %q has no effect here; the tags are %s", key, strings.Join(known, ", "))
	}
	for _, ours := range optionTags {
		slips := 1
		if len(ours) > 6 {
			slips = 2
		}
		if suggest.Distance(lower, ours, slips) <= slips {
			return fmt.Errorf("unknown tag %q; did you mean `%s`?", key, ours)
		}
	}
	return nil
}

// readTags returns the known keys of a struct tag. Unlike StructTag.Lookup it refuses
// a tag that is malformed.
func readTags(tag reflect.StructTag, known []string) (map[string]string, error) {
	tags := map[string]string{}
	for rest := strings.TrimSpace(string(tag)); rest != ""; rest = strings.TrimSpace(rest) {
		key, after, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(after)
		if err != nil {
			return nil, fmt.Errorf("the tag %q is not of the form key:\"value\"", rest)
		}
		rest = after[len(quoted):]
		if !slices.Contains(known, key) {
			if err := checkForeignTag(key, known); err != nil {
				return nil, err
			}
			continue
		}
		if _, repeated := tags[key]; repeated {
			return nil, fmt.Errorf("the tag %q is given twice", key)
		}
		tags[key], _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
	}
	return tags, nil
}

func (s *slot) applyTags(tag reflect.StructTag, passes model.Table) error {
	f := s.field
	tags, err := readTags(tag, optionTags)
	if err != nil {
		return err
	}
	f.Help, f.Group, f.Deprecated = tags["help"], tags["group"], tags["deprecated"]
	f.Aliases, f.OldNames = words(tags["alias"]), words(tags["oldname"])
	if host, ok := tags["host"]; ok {
		f.Host = strings.Split(host, "|")
	}
	if err := applyEnum(f, words(tags["enum"])); err != nil {
		return err
	}
	if err := applyOpt(f, tags["opt"]); err != nil {
		return err
	}
	if err := applyRange(f, tags); err != nil {
		return err
	}
	if err := checkHost(f); err != nil {
		return err
	}
	return s.applyDefault(tags, passes)
}

func words(list string) []string {
	if list == "" {
		return nil
	}
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

func applyEnum(f *model.Field, values []string) error {
	switch {
	case values == nil:
	case f.Kind == model.String:
		f.Kind = model.Enum
		f.Enum = values
		if last := len(values) - 1; values[last] == "*" {
			f.Enum = values[:last]
			f.Open = true
		}
	case f.Kind == model.Int || f.Kind == model.Uint:
		for i, text := range values {
			canonical, problem := f.ParseScalar(text)
			if problem != nil {
				return fmt.Errorf("bad enum: %s", problem.Message)
			}
			values[i] = canonical
		}
		f.Allowed = values
	default:
		return errors.New("enum needs a string or an integer type")
	}
	return nil
}

func applyOpt(f *model.Field, opt string) error {
	parts := words(opt)
	if parts == nil {
		return errors.New(`the tag opt:"name" is missing`)
	}
	f.Name = parts[0]
	for _, name := range slices.Concat(parts[:1], f.Aliases, f.OldNames) {
		if !syntax.IsName(name) {
			return fmt.Errorf("%q cannot be the name of an option", name)
		}
	}
	for _, flag := range parts[1:] {
		if anchor, given := strings.CutPrefix(flag, "anchor="); given {
			if f.Kind != model.Pipeline || !syntax.IsOperation(anchor) {
				return errors.New("anchor= needs the type *pipeline.Pipeline and the name of an operation")
			}
			f.Anchor = anchor
			continue
		}
		switch flag {
		case "optional":
			f.Optional = true
		case "required":
			f.Required = true
		case "nokey":
			f.NoKey = true
		case "file":
			f.File = true
		case "nocase":
			f.NoCase = true
		default:
			return fmt.Errorf("unknown flag %q; the flags are %s", flag, strings.Join(optionFlags, ", "))
		}
	}
	switch {
	case f.Optional && f.Required:
		return errors.New("an option cannot be both optional and required")
	case f.File && f.Kind != model.String:
		return errors.New("file needs a string type")
	case f.NoKey && (f.File || f.Host != nil):
		return errors.New("file and host act on the key, so they cannot go with nokey")
	case f.NoCase && f.Kind != model.Enum:
		return errors.New("nocase needs an enum")
	}
	return nil
}

func applyRange(f *model.Field, tags map[string]string) error {
	for _, bound := range []struct {
		tag  string
		into *string
	}{{"min", &f.Min}, {"max", &f.Max}} {
		text, ok := tags[bound.tag]
		if !ok {
			continue
		}
		if f.Bits == 0 && f.Kind != model.Duration {
			return fmt.Errorf("%s needs a number or a duration", bound.tag)
		}
		canonical, problem := f.ParseScalar(text)
		if problem != nil {
			return fmt.Errorf("bad %s: %s; %s", bound.tag, problem.Message, problem.Hint)
		}
		*bound.into = canonical
	}
	return nil
}

// checkHost makes sure that each host value can match, which a misspelt one,
// to the harm of the key, never would.
func checkHost(f *model.Field) error {
	if f.Host != nil && (f.Nests() || f.Kind == model.Map) {
		return errors.New("host needs a scalar or a list of scalars")
	}
	for i, pattern := range f.Host {
		if pattern == "" || pattern[0] == '*' {
			continue
		}
		canonical, problem := f.ParseScalar(pattern)
		if problem != nil {
			return fmt.Errorf("bad host: %s", problem.Message)
		}
		f.Host[i] = canonical
	}
	return nil
}

func (s *slot) applyDefault(tags map[string]string, passes model.Table) error {
	f := s.field
	text, given := tags["default"]
	if f.Optional || f.Required {
		if given {
			return errors.New("an optional or required option has no default")
		}
		return nil
	}
	if !given && !f.List {
		var err error
		if text, err = s.zeroText(); err != nil {
			return err
		}
	}
	// Most options are switches and numbers, and definitions are made as a program starts.
	if isPlain := !f.List && (f.Kind == model.Bool || f.Bits > 0); isPlain {
		if canonical, problem := f.ParseScalar(text); problem == nil {
			f.Default = model.Scalar(canonical)
			return nil
		}
	}
	r := newResolver(text, tableOr(passes, model.Declared{}), parseConfig{})
	f.Default = r.Value(nil, f)
	forgetGiven(&f.Default)
	if err := r.Finish(); err != nil {
		if !given {
			return fmt.Errorf("it needs a default, optional or required, as its zero value is not valid: %w", err)
		}
		if f.Kind == model.Pipeline && passes == nil {
			return fmt.Errorf("bad default; give the passes that it names in Info.Using: %w", err)
		}
		return fmt.Errorf("bad default: %w", err)
	}
	return nil
}

func forgetGiven(v *model.Value) {
	if v.Given {
		v.Given = false
	}
	for i := range v.Items {
		forgetGiven(&v.Items[i])
	}
}

func (s *slot) zeroText() (string, error) {
	switch s.field.Kind {
	case model.Bool, model.Int, model.Uint, model.Float, model.Duration:
		return "0", nil
	case model.Text:
		text, err := reflect.New(s.item).Interface().(textual).MarshalText()
		return string(text), err
	}
	return "", nil
}
