// Package browser tries pipeopt's pages in Chromium. It is a module of its own, so that users
// of the library do not inherit a browser's driver. -screenshots DIR saves pictures of the pages.
package browser

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/pipeopt/pipeopt/internal/cli"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

var screenshots = flag.String("screenshots", "", "save pictures in this folder")

func TestMain(m *testing.M) {
	if os.Getenv("AS_PIPEOPT") != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// pageOf runs a command of pipeopt in a folder that has the IR under a name, and returns its page.
func pageOf(t testing.TB, name, ir, command string, args ...string) string {
	testenv.Tool(t, "mlir-opt-22")
	testenv.Tool(t, "opt-22")
	dir := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name), []byte(ir), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, append([]string{command, "--html", "page.html"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "AS_PIPEOPT=1", "PIPEOPT_CACHE_DIR="+filepath.Join(dir, "cache"))
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() > 1 {
		t.Fatalf("%s", out)
	}
	return "file://" + filepath.Join(dir, "page.html")
}

type tab struct {
	*rod.Page
	t testing.TB
}

func newTab(t testing.TB) tab {
	start := launcher.New().Bin(testenv.Tool(t, "chromium")).Leakless(false).NoSandbox(os.Geteuid() == 0) // Chromium does not start as root otherwise
	browser := rod.New().ControlURL(start.MustLaunch()).MustConnect()
	t.Cleanup(func() {
		browser.MustClose()
		start.Cleanup()
	})
	page := browser.MustPage().Timeout(2 * time.Minute)
	go page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			t.Errorf("the script fails: %s", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.NetworkRequestWillBeSent) {
			if !strings.HasSuffix(e.Request.URL, "page.html") {
				t.Errorf("the page loads %s", e.Request.URL)
			}
		})()
	return tab{page.MustSetViewport(1280, 800, 1, false), t}
}

func (b tab) open(url string) {
	b.MustNavigate("about:blank").MustNavigate(url).MustWaitLoad()
	b.settle()
}

func (b tab) settle() { b.MustWait(`() => document.querySelector('#ir').ariaBusy === 'false'`) }

func (b tab) text(selector string) string {
	b.settle()
	return b.MustEval(`s => [...document.querySelectorAll(s)].map(e => e.innerText).join('\n')`, selector).Str()
}

func (b tab) want(selector, part string) {
	b.t.Helper()
	if got := b.text(selector); !strings.Contains(got, part) {
		b.t.Errorf("%s lacks %q:\n%.2000s", selector, part, got)
	}
}

func (b tab) holds(condition string) {
	b.t.Helper()
	if !b.MustEval("() => " + condition).Bool() {
		b.t.Errorf("it is false that %s", condition)
	}
}

func (b tab) shoot(name string) {
	for _, scheme := range []string{"dark", "light"} {
		if *screenshots != "" {
			_ = proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(b)
			b.MustScreenshot(filepath.Join(*screenshots, name+"-"+scheme+".png"))
		}
	}
}

func testdata(t testing.TB, name string) string {
	text, err := os.ReadFile("../../tools/trace/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const fits = "document.documentElement.scrollWidth <= innerWidth"

func TestSteppingAndSearching(t *testing.T) {
	url := pageOf(t, "in.mlir", testdata(t, "loop.mlir"), "trace", "--", "mlir-opt-22", "in.mlir",
		"--inline", "--cse", "--symbol-dce", "--lower-affine", "--canonicalize", "--convert-scf-to-cf", "--convert-to-llvm")
	b := newTab(t)
	b.open(url + "#pass-4")
	b.want("#name", "4. lower-affine")
	b.want("#facts", "scf.for +1")
	b.want("#ir .add", "scf.for")
	b.shoot("trace")
	b.Keyboard.MustType(input.ArrowDown, input.ArrowDown)
	b.want("#name", "6. convert-scf-to-cf")
	b.holds(`location.hash === '#pass-6' && document.querySelectorAll('#passes a, #passes [tabindex]').length === 0`)
	b.MustElement("#search").MustInput("scf.for")
	if got := b.text("#passes code"); got != "lower-affine\nconvert-scf-to-cf" {
		t.Errorf("the search finds %q", got)
	}
	b.MustSetViewport(375, 700, 1, true)
	b.open(url + "#pass-4")
	b.holds(fits + ` && document.querySelector('#ir').clientWidth > 330 && document.querySelector('#ir').className === 'unified'`)
	b.shoot("phone")
}

func TestOneFunctionOfOpt(t *testing.T) {
	ir := testdata(t, "loop.ll") + "define i32 @other(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n"
	b := newTab(t)
	b.open(pageOf(t, "in.ll", ir, "trace", "--", "opt-22", "-O2", "in.ll"))
	b.MustElement("#notable").MustClick()
	b.want("#passes", "lcssa")
	b.shoot("opt")
	b.MustElement("#function").MustSelect("other")
	b.MustElementR("#passes code", "instcombine").MustClick()
	b.want("#ir .add", "shl")
	if passes, ir := b.text("#passes"), b.text("#ir"); strings.Contains(passes, "lcssa") || strings.Contains(ir, "@f(") {
		t.Errorf("another function shows:\n%s\n%s", passes, ir)
	}
	b.MustElement("#order").MustSelect("Slowest first")
	b.holds(`[...document.querySelectorAll('#passes .figure:nth-child(3)')].map(e => parseFloat(e.innerText)).every((t, i, all) => !i || t <= all[i-1])`)
}

func TestTheErrorComesFirstAndTextStaysText(t *testing.T) {
	const hostile = `</span></pre></script><script>document.title='taken'</script><img src=x onerror=alert(1)>&amp;{{.}}`
	ir := `func.func @"<img src=x>"(%a: i32) -> i32 attributes {note = "` + hostile + `"} {
	  %q = arith.ceildivsi %a, %a : i32
	  "<img src=x>.op"() : () -> ()
	  return %q : i32
	}`
	args := []string{"--", "mlir-opt-22", "<img>.mlir", "--allow-unregistered-dialect"}
	for range 20 {
		args = append(args, "--print-op-stats")
	}
	b := newTab(t)
	b.open(pageOf(t, "<img>.mlir", ir, "trace", append(args, "--convert-arith-to-emitc")...))
	if said := b.text("#said > pre"); !strings.HasPrefix(said, "<img>.mlir:2:9: error: failed to legalize") {
		t.Errorf("the page says %s", said)
	}
	b.want("#name", "21. convert-arith-to-emitc")
	b.want("#ir", hostile)
	b.holds(`document.title === 'pipeopt trace' && !document.querySelector('img') && ` + fits)
	b.shoot("failure")
}

// large has many functions, and a long line in the last.
func large(functions int) string {
	var ir strings.Builder
	for i := range functions {
		fmt.Fprintf(&ir, "func.func @f%d(%%a: memref<8xf32>, %%x: f32) {\n affine.for %%i = 0 to 8 {\n affine.store %%x, %%a[%%i] : memref<8xf32>\n }\n return\n}\n", i)
	}
	return ir.String() + `func.func private @last() attributes {note = "` + strings.Repeat("long", 5000) + `END"}`
}

func TestAllOfALongDiffCanBeReached(t *testing.T) {
	b := newTab(t)
	b.open(pageOf(t, "in.mlir", large(400), "trace", "--", "mlir-opt-22", "in.mlir", "--lower-affine", "--symbol-dce") + "#pass-1")
	b.MustWait(`() => { const pane = document.querySelector('#ir'); pane.scrollTop = pane.scrollHeight; return !document.querySelector('.more') }`)
	if added := strings.Count(b.text("#ir .add"), "scf.for"); added != 400 {
		t.Errorf("%d of 400 loops show", added)
	}
	b.MustElement("#row-2").MustClick()
	b.MustElementR("#ir button", "more characters").MustClick()
	b.want("#ir .del", "longEND")
	b.holds(fits + ` && document.querySelector('#ir').scrollWidth <= document.querySelector('#ir').clientWidth`)
	b.MustElementR("#ir button", "unchanged lines").MustClick()
	b.want("#ir", "@f0(")
}

func TestComparisonAndTuning(t *testing.T) {
	b := newTab(t)
	ir := testdata(t, "loop.mlir")
	b.open(pageOf(t, "in.mlir", ir, "diff", "--run", "mlir-opt-22 in.mlir --cse --canonicalize", "mlir-opt-22 in.mlir --cse --lower-affine --canonicalize"))
	b.want("#name", "lower-affine (#2 in B only)")
	b.want("#ir .add", "scf.for")
	b.shoot("diff")
	b.MustNavigate(pageOf(t, "in.mlir", ir, "tune", "--vary", "affine-loop-unroll:unroll-factor=1..8", "--measure", "wc -c", "--",
		"mlir-opt-22", "in.mlir", "-p", "builtin.module(func.func(affine-loop-unroll))")).MustWaitLoad()
	b.holds(`document.querySelectorAll('circle').length === 9 && ` + fits)
	b.shoot("tune")
}

// BenchmarkOpen opens a trace of 100 passes that each change 1 MB of IR. Its peer is a trace of one line.
func BenchmarkOpen(bench *testing.B) {
	passes := []string{"lower-affine", "convert-scf-to-cf"}
	for len(passes) < 100 {
		passes = append(passes, fmt.Sprintf("set-llvm-module-datalayout{data-layout=e-n%d}", len(passes)))
	}
	for name, ir := range map[string]string{"large": large(6500), "peer": "module {}"} {
		url := pageOf(bench, "in.mlir", ir, "trace", "--", "mlir-opt-22", "in.mlir", "-p", "builtin.module("+strings.Join(passes, ",")+")")
		b := newTab(bench)
		bench.Run(name, func(bench *testing.B) {
			for range bench.N {
				b.open(url)
			}
		})
	}
}
