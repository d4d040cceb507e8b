package probe

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// unlisted names the flags of LLVM 22 that not even --help-hidden shows. A tool has no
// way to list such flags, but it can be asked whether it knows one.
//
//go:embed unlisted.txt
var unlisted string

const (
	// longestAlias bounds the flags that are asked whether they take a value although
	// the help shows none, as it never does for an alias such as -p.
	longestAlias = 3
	// longestPrefix bounds the flags that are asked whether a value can be joined to
	// them. Each refusal has the tool search all its flags for a suggestion.
	longestPrefix = 8
)

// learnFlags finds the tool's own flags, and how each takes its value.
func (im *importer) learnFlags(ctx context.Context) {
	hidden := im.run(ctx, "--help-hidden")
	if hidden.mishap != "" {
		im.warn(im.program, "", "its own flags are unknown: asked for `--help-hidden`, it %s", hidden.reason())
		return
	}
	im.flags = flagsOf(hidden.stdout)
	im.settleFlags(ctx)
}

// settleFlags asks the tool what its help leaves open.
func (im *importer) settleFlags(ctx context.Context) {
	names := slices.Sorted(maps.Keys(im.flags))
	if _, linksLLVM := im.flags["print-after-all"]; linksLLVM {
		names = append(names, strings.Fields(unlisted)...)
	}
	var doubtful []string
	for _, name := range names {
		if im.flags[name] == cmdline.Unsure && !slices.Contains(doubtful, name) {
			doubtful = append(doubtful, name)
		}
	}
	// The word is short, because the tool measures its distance to every flag.
	next := func(name string) string { return fmt.Sprint("--%", slices.Index(doubtful, name)) }
	im.tryFlags(ctx, doubtful, func(name string) []string { return []string{"--" + name, next(name)} }, func(name, stderr string) {
		switch {
		case refuses(stderr, "--"+name):
		case refuses(stderr, next(name)):
			im.flags[name] = cmdline.Switch
		default:
			im.flags[name] = cmdline.Valued
		}
	})
	im.learnPrefixFlags(ctx)
}

func (im *importer) learnPrefixFlags(ctx context.Context) {
	var short, joined []string
	for _, name := range slices.Sorted(maps.Keys(im.flags)) {
		if im.flags[name] == cmdline.Valued && len(name) <= longestPrefix {
			short = append(short, name)
		}
	}
	word := func(name string) string { return "-" + name + "987" }
	im.tryFlags(ctx, short, func(name string) []string { return []string{word(name)} }, func(name, stderr string) {
		if !refuses(stderr, word(name)) {
			joined = append(joined, name)
		}
	})
	for _, name := range joined {
		// With a prefix flag -I, the tool takes -Input987 whatever -Input is.
		explained := slices.ContainsFunc(joined, func(other string) bool { return other != name && strings.HasPrefix(name, other) })
		if !explained {
			im.flags[name] = cmdline.Prefix
		}
	}
}

// tryFlags gives the tool some words for each name, and hands what it said to learn,
// one name at a time. The tool reports every word that it does not know. The last word
// is always such a one, so the tool does no work, and shows that it read to the end.
func (im *importer) tryFlags(ctx context.Context, names []string, words func(name string) []string, learn func(name, stderr string)) {
	const last = "--zz-last"
	var turn sync.Mutex
	bisect(ctx, names, func(batch []string) bool {
		var args []string
		for _, name := range batch {
			args = append(args, words(name)...)
		}
		out := im.run(ctx, append(args, last)...)
		if !refuses(out.stderr, last) {
			return out.hung // halving would cost the time limit again and again
		}
		turn.Lock()
		defer turn.Unlock()
		for _, name := range batch {
			learn(name, out.stderr)
		}
		return true
	})
}

func refuses(stderr, word string) bool {
	return strings.Contains(stderr, fmt.Sprintf("Unknown command line argument '%s'", word))
}

// flagsOf returns the tool's own flags as its help shows them. Those of a group of
// choices stand as deep as passes do, under a heading.
func flagsOf(help string) map[string]cmdline.Kind {
	before, list, _ := strings.Cut(help, passesHeading)
	_, after := cutPassList(list)
	flags := map[string]cmdline.Kind{}
	for _, line := range slices.Concat(strings.Split(before, "\n"), after) {
		text := strings.TrimLeft(line, " ")
		indent := len(line) - len(text)
		if indent < 2 || indent > 6 || !strings.HasPrefix(text, "-") {
			continue
		}
		text = strings.TrimLeft(text, "-") + " "
		end := strings.IndexAny(text, " =[<")
		name := text[:end]
		// A flag whose value may be left out can be listed both without it and with it.
		if syntax.IsName(name) && flags[name] != cmdline.Switch {
			flags[name] = kindShown(name, text[end:])
		}
	}
	return flags
}

// kindShown reads the rest of a flag's row.
func kindShown(name, rest string) cmdline.Kind {
	_, sentence, _ := strings.Cut(rest, " - ")
	switch {
	case strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, " <") || strings.HasPrefix(rest, "<"):
		return cmdline.Valued
	case name == "h" || strings.HasPrefix(rest, "["):
		return cmdline.Switch
	case len(name) <= longestAlias || strings.HasPrefix(strings.ToLower(sentence), "alias "):
		return cmdline.Unsure
	}
	return cmdline.Switch
}
