package identity

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// To start the loader is a quarter of a cache hit's time, so its search is remembered.
// A new file can shadow a library without any known file changing. So the memory holds
// every place at which the loader found nothing, and each is looked at again.

// search is what a loader has found for a program.
type search struct {
	paths []string // of the program's files, in order
	tried []string // every path that the loader has tried; nil if that is not known
}

// loaderFiles are what the loader reads besides libraries.
var loaderFiles = []string{"/etc/ld.so.cache", "/etc/ld.so.preload"}

// searchSubject returns all that decides a search, apart from files.
func searchSubject(path string, plugins []string) string {
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !hasAnyPrefix(setting, "LD_", "GLIBC_TUNABLES=") })
	return fmt.Sprintf("search %q %q %q %d", path, plugins, settings, os.Geteuid())
}

// cutTraceLine returns a line of the loader's trace without the process ID before it.
func cutTraceLine(line string) (text string, isTrace bool) {
	id, text, isTrace := strings.Cut(line, ":\t")
	return strings.TrimLeft(text, " "), isTrace && strings.Trim(id, " 0123456789") == ""
}

// triedIn returns the paths in a trace, or nil if it tells of anything but plain searches.
func triedIn(trace string) []string {
	var tried []string
	for _, line := range strings.Split(strings.TrimSuffix(trace, "\n"), "\n") {
		text, isTrace := cutTraceLine(line)
		path, isTry := strings.CutPrefix(text, "trying file=")
		switch {
		case isTrace && isTry:
			tried = append(tried, path)
		case !isTrace || text != "" && !hasAnyPrefix(text, "find library=", "search path=", "search cache="):
			return nil
		}
	}
	return tried
}

// A witness is a path at which a search depends on finding the same again.
type witness struct {
	path   string
	state  string
	digest string // only for one of the program's files
}

const absent = "absent"

// stateOf describes what is at a path, or returns "" if it cannot tell.
func stateOf(path string) (string, fs.FileInfo) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, nil
	case err != nil:
		return "", nil
	}
	return fmt.Sprint(stampOf(info)), info
}

// witnessesOf reports false if a change to something that the search rests on might not show.
func (m memo) witnessesOf(found search) ([]witness, bool) {
	var witnesses []witness
	for i, path := range slices.Concat(found.paths, loaderFiles) {
		file, remembered := m.recall(path)
		isProgram := i < len(found.paths)
		switch state, _ := stateOf(path); {
		case state == absent && !isProgram:
			witnesses = append(witnesses, witness{path: path, state: absent})
		case !remembered || !filepath.IsAbs(path):
			return nil, false
		case isProgram:
			witnesses = append(witnesses, witness{path, fmt.Sprint(stampOf(file.Info)), file.Digest})
		default:
			witnesses = append(witnesses, witness{path: path, state: fmt.Sprint(stampOf(file.Info))})
		}
	}
	for _, path := range found.tried {
		if slices.Contains(found.paths, path) {
			continue
		}
		if state, _ := stateOf(path); state != absent || !filepath.IsAbs(path) {
			return nil, false
		}
		// The loader tries a folder that is missing for one library only.
		folder, _ := filepath.Split(path)
		if state, _ := stateOf(folder); state == absent {
			path = folder
		}
		if missing := (witness{path: path, state: absent}); !slices.Contains(witnesses, missing) {
			witnesses = append(witnesses, missing)
		}
	}
	return witnesses, true
}

// rememberSearch asks again after it has looked at the witnesses, as they may have
// changed since the first answer.
func (m memo) rememberSearch(subject string, found search, ask func() (search, error)) {
	if m.dir == "" || found.tried == nil {
		return
	}
	for _, path := range loaderFiles {
		_, _ = m.identify([]string{path}) // only so is its stamp known to show every change
	}
	witnesses, ok := m.witnessesOf(found)
	if !ok {
		return
	}
	again, err := ask()
	if err != nil || !slices.Equal(again.paths, found.paths) || !slices.Equal(again.tried, found.tried) {
		return
	}
	var text strings.Builder
	for _, w := range witnesses {
		text.WriteString(w.path + "\x00" + w.state + "\x00" + w.digest + "\x00")
	}
	storeFact(m.dir, m.boot+subject, text.String())
}

// recallSearch returns the program's files if every witness is as it was.
func (m memo) recallSearch(subject string) ([]File, bool) {
	text, found := loadFact(m.dir, m.boot+subject)
	if !found {
		return nil, false
	}
	var files []File
	for fields := range slices.Chunk(strings.Split(strings.TrimSuffix(text, "\x00"), "\x00"), 3) {
		w := witness{fields[0], fields[1], fields[2]}
		state, info := stateOf(w.path)
		if state != w.state {
			return nil, false
		}
		if w.digest != "" {
			files = append(files, File{w.path, w.digest, info})
		}
	}
	return files, true
}
