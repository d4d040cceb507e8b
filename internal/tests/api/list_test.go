package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// loadPublic returns the packages under dir that another module can import. The
// examples are no promise.
func loadPublic(t *testing.T, dir string) []*types.Package {
	t.Helper()
	list := exec.Command("go", "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Name}} {{.DepOnly}} {{.Export}}", "./...")
	list.Dir, list.Stderr = dir, os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	var public []string
	compiled := map[string]string{}
	for _, line := range strings.Split(strings.TrimSuffix(string(out), "\n"), "\n") {
		fields := strings.SplitN(line, " ", 4)
		path, name, depOnly, export := fields[0], fields[1], fields[2], fields[3]
		compiled[path] = export
		folders := strings.Split(path, "/")
		if depOnly == "false" && name != "main" && export != "" && !slices.Contains(folders, "internal") && !slices.Contains(folders, "examples") {
			public = append(public, path)
		}
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(compiled[path])
	})
	packages := make([]*types.Package, len(public))
	for i, path := range public {
		if packages[i], err = imports.Import(path); err != nil {
			t.Fatal(err)
		}
	}
	return packages
}

// A listing is the API of one package: a line for each thing that a user's
// program can depend on, and nothing else, such as the names of parameters.
type listing struct {
	pkg   *types.Package
	lines []string
	names int // types, functions, methods, constants and variables
}

func list(pkg *types.Package) *listing {
	l := &listing{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		l.names++
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			l.addf("const %s %s = %s", name, l.text(object.Type()), object.Val().ExactString())
		case *types.Var:
			l.addf("var %s %s", name, l.text(object.Type()))
		case *types.Func:
			l.addf("func %s%s", name, l.signature(object.Type().(*types.Signature)))
		case *types.TypeName:
			l.addType(object)
		}
	}
	return l
}

func (l *listing) addf(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func (l *listing) addType(object *types.TypeName) {
	name, typ := object.Name(), types.Unalias(object.Type())
	head := name
	if object.IsAlias() {
		head += " = " + l.text(typ)
	} else {
		head += l.typeParams(typ.(*types.Named).TypeParams())
	}
	kind := l.text(typ.Underlying())
	switch under := typ.Underlying().(type) {
	case *types.Struct:
		kind = "struct"
		if types.Comparable(typ) {
			kind += ", comparable"
		}
		l.addFields(name, typ, under, map[*types.Struct]bool{})
	case *types.Interface:
		if under.IsMethodSet() {
			l.addInterface(head, name, under)
			return
		}
	}
	l.addf("type %s %s", head, kind)

	onValue, all := types.NewMethodSet(typ), types.NewMethodSet(types.NewPointer(typ))
	for i := range all.Len() {
		method, receiver := all.At(i), name
		if !method.Obj().Exported() {
			continue
		}
		if onValue.Lookup(l.pkg, method.Obj().Name()) == nil {
			receiver = "*" + name
		}
		l.names++
		l.addf("method (%s) %s%s", receiver, method.Obj().Name(), l.signature(method.Type().(*types.Signature)))
	}
}

// addInterface names all methods in the type's line too, unless the interface is
// sealed: one more method breaks those who implement it.
func (l *listing) addInterface(head, name string, typ *types.Interface) {
	var methods []string
	for i := range typ.NumMethods() {
		if method := typ.Method(i); method.Exported() {
			methods = append(methods, method.Name())
			l.addf("method (%s) %s%s", name, method.Name(), l.signature(method.Type().(*types.Signature)))
		}
	}
	if len(methods) < typ.NumMethods() {
		l.addf("type %s interface, sealed", head)
	} else {
		l.addf("type %s interface{%s}", head, strings.Join(methods, ", "))
	}
}

// addFields adds the fields that outer has through inner, promoted ones included.
func (l *listing) addFields(name string, outer types.Type, inner *types.Struct, seen map[*types.Struct]bool) {
	seen[inner] = true
	for i := range inner.NumFields() {
		field := inner.Field(i)
		if visible, _, _ := types.LookupFieldOrMethod(outer, true, l.pkg, field.Name()); field.Exported() && visible == field {
			l.addf("field %s.%s %s", name, field.Name(), l.text(field.Type()))
		}
		embedded := field.Type()
		if pointer, ok := embedded.(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if next, ok := embedded.Underlying().(*types.Struct); ok && field.Embedded() && !seen[next] {
			l.addFields(name, outer, next, seen)
		}
	}
}

func (l *listing) text(typ types.Type) string {
	if signature, ok := typ.(*types.Signature); ok {
		return "func" + l.signature(signature)
	}
	text := types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == l.pkg {
			return ""
		}
		return pkg.Name()
	})
	return strings.ReplaceAll(text, "interface{}", "any") // Go releases differ
}

func (l *listing) signature(s *types.Signature) string {
	params, results := l.tuple(s.Params()), l.tuple(s.Results())
	if s.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	text := l.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.TrimSpace(text + " " + strings.Join(results, ""))
}

func (l *listing) tuple(vars *types.Tuple) []string {
	texts := make([]string, vars.Len())
	for i := range texts {
		texts[i] = l.text(vars.At(i).Type())
	}
	return texts
}

func (l *listing) typeParams(params *types.TypeParamList) string {
	if params.Len() == 0 {
		return ""
	}
	texts := make([]string, params.Len())
	for i := range texts {
		texts[i] = params.At(i).Obj().Name() + " " + l.text(params.At(i).Constraint())
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
