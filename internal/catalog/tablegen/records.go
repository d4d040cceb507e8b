package tablegen

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// records is what `llvm-tblgen --dump-json` prints: each record by its name.
type records map[string]json.RawMessage

// reference is a field that holds another record.
type reference struct {
	Def string `json:"def"`
}

// pass is a record of the class PassBase.
type pass struct {
	Argument    string      `json:"argument"`
	BaseClass   string      `json:"baseClass"`
	Constructor string      `json:"constructor"`
	Summary     string      `json:"summary"`
	OptionRefs  []reference `json:"options"`

	options      []option
	file, record string
}

// option is a record of the class Option. Type, Default and Flags are C++.
type option struct {
	Argument    string   `json:"argument"`
	Type        string   `json:"type"`
	Default     string   `json:"defaultValue"`
	Flags       string   `json:"additionalOptFlags"`
	Description string   `json:"description"`
	Classes     []string `json:"!superclasses"`
}

func (o option) isList() bool { return slices.Contains(o.Classes, "ListOption") }

// facts is equal for two declarations that differ at most in their help.
func (p pass) facts() string {
	facts := []string{p.Argument, p.BaseClass, p.Constructor}
	for _, o := range p.options {
		facts = append(facts, o.Argument, o.Type, o.Default, o.Flags, fmt.Sprint(o.isList()))
	}
	return fmt.Sprintf("%+q", facts)
}

// record decodes one record. One that is absent is the zero value.
func record[T any](all records, name string) (T, error) {
	var value T
	if all[name] == nil {
		return value, nil
	}
	if err := json.Unmarshal(all[name], &value); err != nil {
		return value, fmt.Errorf("reading the TableGen record %s: %w", name, err)
	}
	return value, nil
}

// instances returns the names of the records of a class.
func (all records) instances(class string) ([]string, error) {
	byClass, err := record[map[string][]string](all, "!instanceof")
	return byClass[class], err
}

func (all records) passes(file string) ([]pass, error) {
	names, err := all.instances("PassBase")
	if err != nil {
		return nil, err
	}
	var passes []pass
	for _, name := range names {
		p, err := record[pass](all, name)
		if err != nil {
			return nil, err
		}
		p.file, p.record = file, name
		for _, ref := range p.OptionRefs {
			o, err := record[option](all, ref.Def)
			if err != nil {
				return nil, err
			}
			p.options = append(p.options, o)
		}
		passes = append(passes, p)
	}
	return passes, nil
}

// operations returns the operations whose C++ class has one of the names.
func (all records) operations(classNames []string) ([]operation, error) {
	type opRecord struct {
		Name      string    `json:"opName"`
		Namespace string    `json:"cppNamespace"`
		Dialect   reference `json:"opDialect"`
	}
	type dialectRecord struct {
		Name string `json:"name"`
	}
	names, err := all.instances("Op")
	if err != nil {
		return nil, err
	}
	var found []operation
	for _, name := range names {
		class := classOfRecord(name)
		if !slices.Contains(classNames, class) {
			continue
		}
		op, err := record[opRecord](all, name)
		if err != nil {
			return nil, err
		}
		dialect, err := record[dialectRecord](all, op.Dialect.Def)
		if err != nil {
			return nil, err
		}
		namespace := strings.TrimPrefix(op.Namespace, "::")
		found = append(found, operation{class: "::" + namespace + "::" + class, name: dialect.Name + "." + op.Name})
	}
	return found, nil
}

// classOfRecord returns the C++ class of an operation's record. As in mlir-tblgen,
// what stands before the first underscore is dropped.
func classOfRecord(name string) string {
	prefix, class, found := strings.Cut(name, "_")
	if !found || prefix == "" {
		return name
	}
	return class
}
