package tablegen

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// sourceEndings are those of the files whose strings can name a pass, an option or a flag.
var sourceEndings = []string{".cpp", ".cc", ".cxx", ".c", ".cu", ".h", ".hpp", ".hh", ".inc", ".def", ".td"}

// maxSource is how much of a source is read. One that is larger is generated data.
const maxSource = 16 << 20

// readSources reads the project's C++, and the TableGen files for what llvm-tblgen could not.
func (im *importer) readSources(ctx context.Context) error {
	files, err := findFiles(im.Sources, sourceEndings...)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return errors.New("there is no C++ file under the sources; a catalog that they closed would lack all that C++ declares")
	}
	headers, err := findFiles(im.Paths, sourceEndings...) // which stand beside the TableGen files
	if err != nil {
		return err
	}
	im.sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, headers))))
	im.declared = extract.NewDeclared()
	for _, file := range im.sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !isRegular(file) {
			continue
		}
		if err := im.readSource(file); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readSource(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(file), maxSource))
	im.declared.Read(string(text))
	return err
}

// close adds what the sources declare, and the words that could name anything else.
func (im *importer) close(c *catalogfile.Contents) {
	d := im.declared
	for _, class := range slices.Sorted(maps.Keys(d.Classes)) {
		for _, base := range d.Classes[class].Bases {
			// mlir-tblgen names a pass's base class after its record.
			if name := im.passOfRecord[strings.TrimSuffix(base, "Base")]; name != "" && strings.HasSuffix(base, "Base") {
				c.Declare(name, false, d.Options(class))
			}
		}
	}
	for _, r := range d.Registered {
		if d.Knows(r.Class) { // or else its name is only a word, and it is not checked
			c.Declare(r.Name, r.Pipeline, d.Options(r.Class))
		}
	}
	if c.Flags == nil {
		c.Flags = map[string]cmdline.Kind{}
	}
	for name, kind := range d.Flags {
		if _, known := c.Flags[name]; !known {
			c.Flags[name] = kind
		}
	}

	c.Words = slices.Collect(maps.Keys(d.Strings))
	for prefix := range d.Prefixes {
		c.Words = append(c.Words, prefix+"*")
	}
	for _, library := range im.absentLibraries() {
		c.Words = append(c.Words, "*"+library+"*")
		im.warn("", "", "the passes of %s are not among the sources, so names that hold that word are not checked", printable.Quote(library)).Hint =
			"add its folder to the import"
	}
	c.Closed = true
}

// absentLibraries returns the top folders of the headers of passes that are neither
// upstream's nor among the sources, as those of a submodule that is not checked out.
func (im *importer) absentLibraries() []string {
	folders := map[string]bool{"mlir": true, "mlir-c": true, "llvm": true, "llvm-c": true}
	for _, file := range im.sources {
		if strings.Contains(strings.ToLower(filepath.Base(file)), "passes") {
			folders[filepath.ToSlash(filepath.Dir(absolute(file)))] = true
		}
	}
	var libraries []string
	for header := range im.declared.Includes {
		library, _, _ := strings.Cut(header, "/")
		isPresent := folders[library] || library == header || strings.HasSuffix(header, ".inc")
		for folder := range folders {
			isPresent = isPresent || strings.HasSuffix(folder, "/"+path.Dir(header))
		}
		if !isPresent && syntax.IsName(library) && library[0] != '.' {
			libraries = append(libraries, strings.ToLower(library))
		}
	}
	slices.Sort(libraries)
	return slices.Compact(libraries)
}
