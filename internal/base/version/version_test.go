package version

import (
	"runtime/debug"
	"testing"
)

func TestFromBuild(t *testing.T) {
	checkout := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{
			{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"},
			{Key: "vcs.modified", Value: modified},
		}
	}
	local := debug.Module{Version: "(devel)"}
	for want, info := range map[string]debug.BuildInfo{
		"v1.2.0":                   {Main: debug.Module{Version: "v1.2.0"}, Settings: checkout("false")},
		"v1.3.0":                   {Main: debug.Module{Version: "v1.2.0", Replace: &debug.Module{Version: "v1.3.0"}}},
		"devel":                    {Main: debug.Module{Version: "v1.2.0", Replace: &local}},
		"devel+0123456789ab":       {Main: local, Settings: checkout("false")},
		"devel+0123456789ab+dirty": {Main: local, Settings: checkout("true")},
	} {
		if got := fromBuild(&info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
