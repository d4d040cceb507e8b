//go:build amd64 || arm64

package watch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

type diverter struct {
	Diversion
	shadows map[string]string // for each absolute path that was written, the file that stands for it
	folders map[string]bool   // that only seem to have been made
}

func diverted(start func(), diversion Diversion) bool {
	d := diverter{Diversion: diversion, shadows: map[string]string{}, folders: map[string]bool{}}
	defer func() {
		for path := range d.shadows {
			d.forget(path)
		}
	}()
	calls := slices.DeleteFunc(allCalls(), func(c call) bool { return c.effect == 0 })
	l := listener{calls: calls, handle: d.handle, givesFiles: true}
	return l.run(start)
}

func (d *diverter) handle(q question, c call) reply {
	reads := c.effect == opens && kindOfOpen(q.openFlags(c)) == Read
	if reads && len(d.shadows) == 0 {
		return goOn
	}
	path, guarded, err := d.target(q, c.argument, c.at)
	switch {
	case reads && d.shadows[path] == "":
		return goOn
	case err != nil: // it is not known what would be changed
		return reply{failure: unix.EACCES}
	case c.effect == moves:
		return d.move(q, c, path, guarded)
	case !guarded && !reads:
		return goOn
	case c.effect == opens:
		return d.open(path, q.openFlags(c))
	case c.effect == makesFolder && d.exists(path):
		return reply{failure: unix.EEXIST}
	case c.effect == makesFolder:
		d.folders[path] = true
	case c.effect == removes:
		d.forget(path)
	}
	return reply{}
}

// target returns the absolute path among a call's arguments, and whether it is kept from change.
func (d *diverter) target(q question, index int, at bool) (path string, guarded bool, err error) {
	folder, given, err := q.path(index, at)
	if err == nil {
		path, err = q.absolute(folder, given)
	}
	path = filepath.Clean(path)
	isUnder := func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	isStream := isUnder("/proc") || isUnder("/dev") && !isUnder("/dev/shm")
	return path, !isUnder(d.Scratch) && !isStream && (!filepath.IsAbs(given) || d.Covers(path)), err
}

func (d *diverter) exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || d.folders[path] || d.shadows[path] != ""
}

func (d *diverter) forget(path string) {
	if shadow := d.shadows[path]; shadow != "" {
		_ = os.Remove(shadow) // or it goes with the scratch folder
		delete(d.shadows, path)
	}
}

func (d *diverter) open(path string, flags int) reply {
	const exclusive = unix.O_CREAT | unix.O_EXCL
	if flags&exclusive == exclusive && d.exists(path) {
		return reply{failure: unix.EEXIST}
	}
	if d.shadows[path] == "" {
		info, err := os.Stat(path)
		canMake := errors.Is(err, fs.ErrNotExist) && flags&unix.O_CREAT != 0 && d.exists(filepath.Dir(path))
		if !canMake && (err != nil || !info.Mode().IsRegular()) { // the call fails, or changes no file
			return goOn
		}
		original := path
		if canMake || flags&unix.O_TRUNC != 0 {
			original = os.DevNull
		}
		if err := d.shadow(path, original); err != nil {
			return reply{failure: err}
		}
	}
	file, err := os.OpenFile(d.shadows[path], flags&^exclusive, 0)
	return reply{file: file, failure: err, closeOnExec: flags&unix.O_CLOEXEC != 0}
}

// shadow has a copy of the original stand for path.
func (d *diverter) shadow(path, original string) error {
	from, err := os.Open(original)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.CreateTemp(d.Scratch, "diverted-")
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	d.forget(path)
	d.shadows[path] = to.Name()
	return errors.Join(err, to.Close())
}

// move copies instead, unless both paths may change.
func (d *diverter) move(q question, c call, from string, fromGuarded bool) reply {
	index := c.argument + 1
	if c.at {
		index++
	}
	to, toGuarded, err := d.target(q, index, c.at)
	source := from
	if shadow := d.shadows[from]; shadow != "" {
		source = shadow
	}
	switch {
	case err != nil:
		return reply{failure: unix.EACCES}
	case !fromGuarded && !toGuarded:
		return goOn
	case !toGuarded: // as between two disks, where a program makes the copy itself
		return reply{failure: unix.EXDEV}
	}
	if err := d.shadow(to, source); err != nil || from == to {
		return reply{failure: err}
	}
	d.forget(from)
	return reply{}
}
