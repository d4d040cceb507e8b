package tablegen

import "testing"

// Whatever the C++ is, a default is canonical text of the option's type.
func FuzzOption(f *testing.F) {
	f.Add("uint64_t", "-1u", "")
	f.Add("Mode", "Mode::A", `cl::values(clEnumValN(Mode::A, "a", "b") /* , */)`)
	f.Add("float", "1.5e3f", "cl::init<int>({1,2}")
	f.Fuzz(func(t *testing.T, cppType, cppDefault, flags string) {
		field, _ := fieldOf(option{Argument: "o", Type: cppType, Default: cppDefault, Flags: flags})
		if !field.ToolDefault.Present {
			return
		}
		if again, problem := field.ParseScalar(field.ToolDefault.Text); problem != nil || again != field.ToolDefault.Text {
			t.Errorf("the default %q reads back as %q, %v", field.ToolDefault.Text, again, problem)
		}
	})
}
