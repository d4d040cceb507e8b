// Package version tells which release of pipeopt is running.
package version

import "runtime/debug"

// override is set by scripts/release, with the linker's -X flag.
var override string

const devel = "devel"

// String returns the release, such as "v1.2.0". A build between releases gives
// Go's pseudo-version or "devel+COMMIT", with "+dirty" if files were modified,
// and one that recorded nothing about its source gives "devel".
func String() string {
	if override != "" {
		return override
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return devel
	}
	return fromBuild(info)
}

func fromBuild(info *debug.BuildInfo) string {
	module := &info.Main
	if module.Replace != nil {
		module = module.Replace
	}
	if module.Version != "" && module.Version != "(devel)" {
		return module.Version
	}
	// Before Go 1.24, a build in a checkout records a commit but no version.
	var commit, dirty string
	for _, s := range info.Settings {
		switch {
		case s.Key == "vcs.revision":
			commit = "+" + s.Value[:min(len(s.Value), 12)]
		case s.Key == "vcs.modified" && s.Value == "true":
			dirty = "+dirty"
		}
	}
	return devel + commit + dirty
}
