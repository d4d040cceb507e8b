package extract

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzScan checks that every byte found is traced to a place that spells it,
// and that line ends make no difference.
func FuzzScan(f *testing.F) {
	for _, c := range scanCases {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		file = "\n" + strings.ReplaceAll(file, "\r", "") // no byte-order mark
		lines := strings.Split(file, "\n")
		items := scan(t, file)
		for _, item := range items {
			if item.At < 0 || item.At > len(item.Text.String()) {
				t.Fatalf("offset %d lies outside %q", item.At, item.Text.String())
			}
			for _, word := range append(item.Args, item.Text) {
				for i := range min(len(word.String()), 500) + 1 {
					d := placed(word.Text, i, min(i+1, word.Len()))
					if d.Source != lines[d.Start.Line-1] || d.Start.Line != 1+strings.Count(file[:d.Start.Offset], "\n") {
						t.Fatalf("byte %d of %q is placed at %+v in %q", i, word.String(), d.Start, d.Source)
					}
					before := file[strings.LastIndexByte(file[:d.Start.Offset], '\n')+1 : d.Start.Offset]
					if d.Start.Column != 1+utf8.RuneCountInString(before) {
						t.Fatalf("byte %d of %q is in column %d, after %q", i, word.String(), d.Start.Column, before)
					}
					spelt := file[d.Start.Offset:d.End.Offset]
					if i < len(word.String()) && spelt != word.String()[i:i+1] && word.String()[i] != ' ' && strings.IndexAny(spelt, `\%$<>`) != 0 && !word.Vague {
						t.Fatalf("byte %d of %q is traced to %q", i, word.String(), spelt)
					}
				}
			}
		}
		if got, want := sketch(scan(t, strings.ReplaceAll(file, "\n", "\r\n"))), sketch(items); got != want {
			t.Fatalf("with CRLF: %q, with LF: %q", got, want)
		}

		// Any printable text, once quoted, comes back as one argument.
		arg := strings.Map(func(r rune) rune { return min(max(r, ' '), '~') }, strings.ReplaceAll(file, "%", ""))
		single := "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		double := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`).Replace(arg) + `"`
		items = scan(t, "// RUN: a "+single+" "+double)
		differs := func(w Word) bool { return w.String() != arg || w.Vague }
		if len(items) != 1 || len(items[0].Args) != 2 || slices.ContainsFunc(items[0].Args, differs) {
			t.Fatalf("%q came back as %s", arg, sketch(items))
		}
	})
}

// FuzzConditions checks that the forms of a line with `%if` are few, and only leave text out.
func FuzzConditions(f *testing.F) {
	f.Add("a %if x %{ -b %if !y %{ -c %} %} %else %{ -d %%if %} %if x && y %{ -e %}")
	f.Fuzz(func(t *testing.T, line string) {
		forms, _ := formsOf(Whole(line))
		if len(forms) > 1<<mostConditions {
			t.Errorf("%d forms", len(forms))
		}
		for _, form := range forms {
			rest := Whole(line).String()
			for _, c := range []byte(form.String()) {
				at := strings.IndexByte(rest, c)
				if at < 0 {
					t.Fatalf("%q is no part of the line", form)
				}
				rest = rest[at+1:]
			}
		}
	})
}
