//go:build linux

package run

import (
	"strings"
	"testing"
)

func TestAllThatIsReadCounts(t *testing.T) {
	const schedule = "$RUN mlir-opt-22 a.mlir --transform-preload-library=transform-library-paths=%s --transform-interpreter"
	for name, c := range map[string]struct{ command, change string }{
		"input":                {"$RUN mlir-opt-22 a.mlir -o out", "cp -p a.mlir old; sed s/sum/mus/ old >a.mlir; touch -r old a.mlir"},
		"input's path":         {"$RUN mlir-opt-22 a*.mlir --generate-runtime-verification", "mv a.mlir again.mlir"},
		"standard input":       {"cat a.mlir | $RUN mlir-opt-22 --cse", "sed -i s/sum/mus/ a.mlir"},
		"nested response file": {"$RUN mlir-opt-22 @flags.rsp", "echo a.mlir >more.rsp"},
		"an option's file":     {strings.Replace(schedule, "%s", "schedule.mlir", 1), "sed -i s/apply_cse/apply_dce/ schedule.mlir"},
		"an option's folder":   {strings.Replace(schedule, "%s", "library", 1), "sed -i s/here/there/ library/remark.mlir"},
		"a flag's file":        {"$RUN opt-22 -S -passes=internalize -internalize-public-api-file public.txt a.ll", "echo g >public.txt"},
		"a file that appears":  {"$RUN opt-22 -S -passes=internalize -internalize-public-api-file=new.txt a.ll", "echo g >new.txt"},
		"variable":             {"LLVM_OVERRIDE_PRODUCER=$(cat public.txt) $RUN opt-22 a.ll -o out -mtriple=x86_64 -data-layout=e", "echo g >public.txt"},
		"llc's output path":    {"$RUN llc-22 a.ll -o out$(cat public.txt)", "echo g >public.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "opt-22", "llc-22")
			p.sh(c.command + ";" + c.command)
			p.expectVerdict(c.command, "miss hit")
			p.sh(c.change)
			p.expect("miss", c.command)
		})
	}
}

func TestRespellings(t *testing.T) {
	p := newProject(t, "mlir-opt-19")
	const tool = "$RUN mlir-opt-22 a.mlir "
	p.expect("miss", tool+"-p 'builtin.module(func.func(affine-loop-tile{tile-sizes=4,8 separate}),cse)' -o out")
	p.expect("hit", tool+"-o out2 --pass-pipeline='builtin.module( func.func(affine-loop-tile{separate=1 tile-sizes={0x4,8}}), cse )'")
	p.expect("hit", "$RUN mlir-opt-22 --affine-loop-tile='tile-sizes=4 tile-sizes=8 separate' a.mlir -cse -o out")
	p.expect("miss", tool+"-p 'builtin.module(func.func(affine-loop-tile{tile-sizes=8,4 separate}),cse)' -o out")

	// Pipeopt reads all of these as the first, but the tool rejects them.
	for _, spelling := range []string{
		"builtin.module(func.func(affine-loop-tile<tile-sizes=4,8 separate>),cse)",
		"builtin.module(func.func(affine-loop-tile{tile-sizes=4,8 separate}),cse,)",
		"builtin.module(func.func(affine-loop-tile{tile-sizes=4,8 separate}),func.func(),cse)",
		"builtin.module(func.func(affine-loop-tile{tile-sizes=4,\n8 separate}),// a comment\ncse)",
	} {
		p.expect("fails", tool+"-o out -p '"+spelling+"'")
	}

	// These print the pipeline, each in its own way.
	p.expect("miss", tool+"--dump-pass-pipeline --cse")
	p.expect("miss", tool+"--dump-pass-pipeline -p 'builtin.module(cse)'")
	p.expect("miss", tool+"--mlir-print-ir-after-all --cse")
	p.expect("miss", tool+"--mlir-print-ir-after-all -p 'builtin.module(cse)'")
	p.expect("hit", tool+"--mlir-print-ir-after-all --cse")

	// Release 22 reads these as one list, and 19 does not, whatever catalog is chosen.
	const old = "PIPEOPT_CATALOG=mlir-22 $RUN mlir-opt-19 a.mlir "
	p.expect("miss", old+"-p 'builtin.module(symbol-privatize{exclude=sum,load})'")
	p.expect("miss", old+`-p 'builtin.module(symbol-privatize{exclude="sum, load"})'`)
	p.expect("miss", old+"--canonicalize=max-iterations=16")
	p.expect("hit", old+"--canonicalize=max-iterations=0x10")
}

func TestRespellingsForOpt(t *testing.T) {
	p := newProject(t, "opt-22")
	const tool = "$RUN opt-22 -S a.ll -passes="
	p.expect("miss", tool+"'globaldce,sroa,gvn<pre;no-load-pre>'")
	p.expect("hit", tool+"'module(globaldce,function(sroa),function(gvn<no-load-pre;pre>))'")
	p.expect("miss", tool+"'globaldce,sroa,gvn<pre;load-pre>'")
	p.expect("fails", tool+"'globaldce, sroa,gvn<pre;no-load-pre>'")
}

// A tool with mlir-opt's name and version, but another idea of an option.
func TestCatalogThatOnlySeemsToMatch(t *testing.T) {
	p := newProject(t)
	p.build("mlir-opt", `#include <string.h>
		int main(int n, char **v) {
			if (!strcmp(v[1], "--version")) return system("mlir-opt-22 --version");
			if (!strcmp(v[1], "--help")) return system("mlir-opt-22 --help | sed 's/max-iterations=<long>/max-iterations=<string>/'");
			puts(v[2]);
		}`)
	p.expect("miss", "$RUN ./mlir-opt a.mlir --canonicalize=max-iterations=16")
	p.expect("miss", "$RUN ./mlir-opt a.mlir --canonicalize=max-iterations=0x10")
}

func TestOtherCheckoutHitsUnlessTheResultNamesItsFolder(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(void) { puts(getcwd(0, 0)); }`)
	p.sh("mkdir copy; cp a.mlir my-opt copy")
	p.expect("miss", "$RUN mlir-opt-22 a.mlir -o out")
	p.expect("hit", "cd copy; $RUN mlir-opt-22 a.mlir -o out")
	p.expect("miss", "$RUN ./my-opt a.mlir")
	p.expect("miss", "cd copy; $RUN ./my-opt a.mlir")
	p.expect("hit", "$RUN ./my-opt a.mlir")
}

func TestPluginsAndTheirLibrariesCount(t *testing.T) {
	p := newProject(t, "opt-22")
	library := func(text string) {
		p.build("libtext.so", `char *text(void) { return "`+text+`"; }`, "-shared", "-fPIC")
	}
	library("one")
	p.build("plugin.so", `char *text(void); __attribute__((constructor)) static void start(void) { fputs(text(), stderr); }`,
		"-shared", "-fPIC", "-L.", "-ltext", "-Wl,-rpath,$ORIGIN")
	const command = "$RUN opt-22 -load ./plugin.so a.ll -o out"
	p.expect("miss", command)
	p.expect("hit", command)
	library("two")
	p.expect("miss", command)
	p.expect("no-identity", "LD_LIBRARY_PATH=. $RUN opt-22 -load plugin.so a.ll -o out")
}

// No rule can know what a project's own passes do.
func TestPassesWithHabitsOfTheirOwn(t *testing.T) {
	for name, c := range map[string]struct{ code, reason string }{
		"reads":          {`putchar(fgetc(fopen("notes.txt", "r")));`, "hidden-input"},
		"looks for":      {`puts(fopen("tuning.json", "r") ? "tuned" : "plain");`, "hidden-input"},
		"reads stdin":    {`putchar(getchar());`, "hidden-input"},
		"writes":         {`fputs("log", fopen("out.log", "w"));`, "side-output"},
		"appends":        {`fputs("more", fopen("out", "a"));`, "side-output"},
		"keeps a backup": {`rename("out", "out.old");`, "side-output"},
		"starts":         {`system("echo text");`, "other-program"},
		"is a launcher":  {`execlp("mlir-opt-22", "mlir-opt-22", "a.mlir", NULL);`, "other-program"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.build("my-opt", `int main(void) { `+c.code+` fclose(fopen("out", "w")); }`)
			p.expect(c.reason, "$RUN ./my-opt a.mlir -o out <notes.txt")
			if text := p.sh("pipeopt cache stats"); !strings.Contains(text, "entries              0") {
				t.Errorf("something was stored:\n%s", text)
			}
		})
	}
}

func TestUserAddsWhatAPassReads(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(void) { printf("%c %s %s", fgetc(fopen("notes.txt", "r")), getenv("MODE"), getenv("MY_LEVEL")); }`)
	const command = " ${RUN:+pipeopt run --file notes=notes.txt --env-var MODE} ./my-opt a.mlir"
	p.expect("miss", "MODE=1 MY_LEVEL=1"+command)
	p.expect("hit", "MODE=1 MY_LEVEL=1 OTHER=1"+command)
	p.expect("miss", "MODE=2 MY_LEVEL=1"+command)
	p.expect("miss", "MODE=2 MY_LEVEL=2"+command)
	p.expect("miss", "echo b >notes.txt; MODE=2 MY_LEVEL=2"+command)
}

func TestToolsAreKnownByWhatTheyLink(t *testing.T) {
	p := newProject(t)
	p.build("compiler", `void _ZN4mlir11MlirOptMainEv(void) {} int main(void) { puts("code"); }`)
	p.build("clock", `int main(void) { puts("noon"); }`)
	p.expect("miss", "$RUN ./compiler a.mlir")
	p.expect("hit", "$RUN ./compiler a.mlir")
	p.expect("unknown-tool", "$RUN ./clock a.mlir")
}

func TestScriptNeedsAToolID(t *testing.T) {
	p := newProject(t)
	p.sh(`printf '#!/bin/sh\nexec mlir-opt-22 "$@"\n' >my-opt; chmod +x my-opt`)
	const command = " $RUN ./my-opt a.mlir --cse -o out"
	p.expect("no-identity", command)
	p.expect("miss", "PIPEOPT_TOOL_ID=1"+command)
	p.expect("hit", "PIPEOPT_TOOL_ID=1"+command)
	p.expect("miss", "PIPEOPT_TOOL_ID=2"+command)
	p.expect("miss", "echo '#' >>my-opt; sed -i 3,\\$d my-opt; echo '#' >>my-opt; PIPEOPT_TOOL_ID=2"+command)
	// Such a tool is not watched, so more is in doubt.
	p.expect("hidden-input", "PIPEOPT_TOOL_ID=2 $RUN ./my-opt --cse a.mlir")
	p.expect("hidden-input", "PIPEOPT_TOOL_ID=2 $RUN ./my-opt a.mlir --print-ir")
}

func TestInputThatChangesAndChangesBackStoresNothing(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(int n, char **v) {
		printf("%d\n", getenv("WAIT") ? getpid() : 0); fflush(stdout);
		if (getenv("WAIT")) raise(SIGSTOP);
		fputc(fgetc(fopen(v[1], "r")), stderr);
		puts("read"); fflush(stdout);
		if (getenv("WAIT")) raise(SIGSTOP);
	}`)
	p.sh(`cp -p notes.txt kept; WAIT=1 $RUN ./my-opt notes.txt | {
		resume() { until grep -q '^State:.T' /proc/$pid/status; do sleep 0.01; done; kill -CONT $pid; }
		read pid; echo other >notes.txt; resume
		read line; cp -p kept notes.txt; resume
	}`)
	p.expectVerdict("a changing input", "input-changed")
	if got := p.expect("miss", "$RUN ./my-opt notes.txt"); got.stderr != "a" {
		t.Errorf("the tool read %q", got.stderr)
	}
}

func TestExplainAndKey(t *testing.T) {
	p := newProject(t)
	const command = " -- mlir-opt-22 a.mlir -o out --canonicalize=max-iterations="
	key := strings.TrimSpace(p.sh("pipeopt key" + command + "1"))
	for _, step := range [][2]string{
		{"pipeopt run --explain" + command + "1", "pipeopt: miss " + key + "\n  no earlier run is known\n"},
		{"pipeopt run --explain" + command + "1", "pipeopt: hit " + key + "\n"},
		{"pipeopt run --explain" + command + "2", "max-iterations: 1 → 2"},
		{"echo >>a.mlir; pipeopt run --explain" + command + "2", "file a.mlir"},
		{"LLVM_TOKEN=secret pipeopt run --explain" + command + "2", "variable LLVM_TOKEN"},
		{"pipeopt run --explain" + command + "2 --mlir-timing", "pipeopt: uncached: `--mlir-timing` measures the run (timing)\n"},
		{"! pipeopt key" + command + "2 --mlir-timing", "there is no key"},
	} {
		if got := p.sh(step[0]); !strings.Contains(got, step[1]) || strings.Contains(got, "secret") {
			t.Errorf("%s says\n%s\nwant %q", step[0], got, step[1])
		}
	}
}

func TestVerify(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(void) { fputs(getenv("UNKEYED"), fopen("out", "w")); return !*getenv("UNKEYED"); }`)
	const verify = " pipeopt run --verify -- ./my-opt a.mlir -o out"
	if said := p.sh("export UNKEYED=1;" + verify + "; rm out;" + verify + "; cat out"); said != "1" {
		t.Errorf("an equal result gives %q", said)
	}
	got := p.run("", "UNKEYED=2"+verify)
	if got.ending != "exit status 1" || !strings.Contains(got.stderr, "differs from this run's: the output file") || !strings.HasSuffix(got.files["out"], " 2") {
		t.Errorf("a different result gives %s, %q and\n%s", got.ending, got.files["out"], got.stderr)
	}
	if got := p.run("", "UNKEYED="+verify); !strings.Contains(got.stderr, "ended with status 1") {
		t.Errorf("a failure gives\n%s", got.stderr)
	}
}
