package lower

import (
	"testing"

	"github.com/pipeopt/pipeopt/internal/trial"
)

func TestPassesThatWriteAreNotTried(t *testing.T) {
	for _, pass := range []trial.Listed{
		{Name: "snapshot-op-locations"}, {Name: "gpu-module-to-binary"}, {Name: "my-dump-graph"},
		{Name: "my-lowering", Options: []string{"report-file"}},
	} {
		if worthTrying(pass) {
			t.Errorf("%v is tried", pass)
		}
	}
	if !worthTrying(trial.Listed{Name: "convert-to-llvm", Options: []string{"filter-dialects"}}) {
		t.Error("convert-to-llvm is not tried")
	}
}
