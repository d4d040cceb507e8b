package tablegen

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/model"
)

type valueType struct {
	kind model.Kind
	bits int
}

// cppTypes are the types for which llvm::cl or MLIR has a parser, as on Linux.
var cppTypes = map[string]valueType{
	"bool":               {model.Bool, 0},
	"int":                {model.Int, 32},
	"int32_t":            {model.Int, 32},
	"long":               {model.Int, 64},
	"long long":          {model.Int, 64},
	"int64_t":            {model.Int, 64},
	"unsigned":           {model.Uint, 32},
	"unsigned int":       {model.Uint, 32},
	"uint32_t":           {model.Uint, 32},
	"unsigned long":      {model.Uint, 64},
	"unsigned long long": {model.Uint, 64},
	"uint64_t":           {model.Uint, 64},
	"size_t":             {model.Uint, 64},
	"float":              {model.Float, 32},
	"double":             {model.Float, 64},
	"string":             {model.String, 0},
	"OpPassManager":      {model.Pipeline, 0},
}

// fieldOf returns the field for an option. Where C++ could change what a value
// means, the type is unknown, so that a key keeps each occurrence as it is spelt.
func fieldOf(o option) (f *model.Field, readable bool) {
	f = &model.Field{Name: o.Argument, Help: oneLine(o.Description), Optional: true}
	flags, ok := readFlags(o.Flags)
	name := strings.TrimPrefix(oneLine(o.Type), "::")
	name = strings.TrimPrefix(strings.TrimPrefix(name, "std::"), "mlir::")
	basic, isBasic := cppTypes[name]
	isEnum := flags.words != nil
	if !ok || isBasic == isEnum {
		return f, false
	}
	f.List = o.isList()
	f.Kind = basic.kind
	f.Bits = basic.bits
	if isEnum {
		f.Kind = model.Enum
		f.Enum = flags.words
	}
	if f.List || flags.setsDefault {
		return f, true
	}
	literal, known := defaultOf(f, strings.TrimSpace(o.Default), flags)
	if !known {
		return f, true
	}
	if text, problem := f.ParseScalar(literal); problem == nil {
		f.ToolDefault = model.Scalar(text)
	}
	return f, true
}

// optionFlags is what the further arguments of an option's constructor say.
type optionFlags struct {
	words       []string // of an enum
	enumerators []string // the C++ value of each word
	setsDefault bool
}

// readFlags reports false if it does not know what one of the flags does.
func readFlags(text string) (flags optionFlags, ok bool) {
	for _, flag := range splitArguments(text) {
		switch function, args := splitCall(flag); function {
		case "ZeroOrMore", "Optional", "Hidden", "ReallyHidden", "desc", "value_desc":
		case "init", "list_init":
			flags.setsDefault = true
		case "values":
			if !flags.addValues(args) {
				return flags, false
			}
		default:
			return flags, false
		}
	}
	return flags, true
}

func (flags *optionFlags) addValues(values []string) bool {
	for _, value := range values {
		macro, args := splitCall(value)
		word := ""
		switch {
		case macro == "clEnumValN" && len(args) == 3:
			word, _ = stringLiteral(args[1])
		case macro == "clEnumVal" && len(args) == 2:
			word = args[0]
		}
		if word == "" || slices.Contains(flags.words, word) {
			return false
		}
		flags.words = append(flags.words, word)
		flags.enumerators = append(flags.enumerators, lastName(args[0]))
	}
	return true
}

// splitCall turns "llvm::cl::f<T>(a, b)" into "f" and its arguments.
func splitCall(text string) (function string, args []string) {
	function, rest, isCall := strings.Cut(text, "(")
	function, _, _ = strings.Cut(function, "<")
	if isCall {
		args = splitArguments(strings.TrimSuffix(rest, ")"))
	}
	return lastName(strings.TrimSpace(function)), args
}

// cppToken matches a comment, a string literal, or else one byte.
var cppToken = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|.`)

// splitArguments splits C++ at the commas outside brackets, and drops its comments.
func splitArguments(text string) []string {
	var args []string
	var current strings.Builder
	finish := func() {
		if arg := strings.TrimSpace(current.String()); arg != "" {
			args = append(args, arg)
		}
		current.Reset()
	}
	depth := 0
	for _, token := range cppToken().FindAllString(text, -1) {
		switch {
		case strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*"):
			token = " "
		case token == "(" || token == "{":
			depth++
		case token == ")" || token == "}":
			depth--
		case token == "," && depth == 0:
			finish()
			continue
		}
		current.WriteString(token)
	}
	finish()
	return args
}

// plainString matches a string literal whose escapes mean the same in Go.
var plainString = lazy.Regexp(`^"(?:[^"\\]|\\[nt"\\])*"$`)

func stringLiteral(text string) (string, bool) {
	value, err := strconv.Unquote(text)
	return value, err == nil && plainString().MatchString(text)
}

// defaultOf spells a C++ default as a pipeline would, if it is a literal. An option
// without one starts at zero.
func defaultOf(f *model.Field, cpp string, flags optionFlags) (text string, known bool) {
	switch f.Kind {
	case model.Enum:
		at := slices.Index(flags.enumerators, lastName(cpp))
		if at < 0 || !qualifiedName().MatchString(cpp) {
			return "", false
		}
		return flags.words[at], true
	case model.String:
		if cpp == "" || cpp == "std::string()" {
			return "", true
		}
		return stringLiteral(cpp)
	case model.Pipeline:
		return "", false
	}
	switch {
	case cpp == "":
		return "0", true
	case f.Kind == model.Bool:
		return cpp, slices.Contains([]string{"true", "false", "0", "1"}, cpp)
	case f.Kind == model.Float:
		return floatDefault(cpp)
	}
	return integerDefault(f, cpp)
}

var (
	qualifiedName  = lazy.Regexp(`^[\w:]+$`)
	integerLiteral = lazy.Regexp(`^(-?)(0[xX][0-9a-fA-F]+|[0-9]+)([uUlL]{0,3})$`)
	floatLiteral   = lazy.Regexp(`^(-?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|0|[1-9][0-9]*))([fF]?)$`)
)

func floatDefault(cpp string) (text string, known bool) {
	match := floatLiteral().FindStringSubmatch(cpp)
	if match == nil {
		return "", false
	}
	bits := 64
	if match[2] != "" {
		bits = 32
	}
	value, err := strconv.ParseFloat(match[1], bits)
	return strconv.FormatFloat(value, 'g', -1, 64), err == nil
}

func integerDefault(f *model.Field, cpp string) (text string, known bool) {
	match := integerLiteral().FindStringSubmatch(cpp)
	if match == nil {
		return "", false
	}
	sign, digits, suffix := match[1], match[2], strings.ToLower(match[3])
	unsignedLiteral := strings.Contains(suffix, "u")
	switch {
	case sign == "", f.Kind == model.Int && !unsignedLiteral:
		return sign + digits, true
	case f.Kind != model.Uint || digits != "1":
		return "", false
	// What is left is -1, the idiom for the largest value. -1u has 32 bits.
	case f.Bits == 32 || suffix == "u":
		return strconv.FormatUint(math.MaxUint32, 10), true
	}
	return strconv.FormatUint(math.MaxUint64, 10), true
}
