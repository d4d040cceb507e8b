package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// BenchmarkCheck10000 checks the accepted rows of the corpus, repeated until they
// are 10,000, as RUN: lines above 100 lines of IR.
func BenchmarkCheck10000(b *testing.B) {
	const total = 10_000
	rows := slices.DeleteFunc(corpus(b, "judged", "flags"), func(row corpusRow) bool { return !row.OK })
	ir := strings.Repeat("  %0 = arith.addi %a, %b : i32 // CHECK: arith.addi\n", 100)
	for _, files := range []int{1, total} {
		dir := b.TempDir()
		for file := range files {
			var text strings.Builder
			for i := file; i < total; i += files {
				text.WriteString(rows[i%len(rows)].runLine("mlir-opt"))
			}
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.mlir", file)), []byte(text.String()+ir), 0o600); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint("files=", files), func(b *testing.B) {
			for range b.N {
				r := record(Config{})
				if r.Path(dir); r.Summary.Passed != total {
					b.Fatalf("%+v", r.Summary)
				}
			}
		})
	}
}
