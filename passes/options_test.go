package passes_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/passes/glow"
	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/nnpa"
	"github.com/pipeopt/pipeopt/passes/nuphar"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

// outsideKey says, apart from the tags, which options cannot change the output.
var outsideKey = strings.Fields(`
	glow_max_active_requests glow_max_active_requests_per_instance glow_max_queue_size glow_executor_threads
	glow_enable_partial_tensors glow_dump_debug_traces glow_num_debug_traces_per_dump glow_dump_graph glow_dump_graph_path
	glow_dump_initial_loaded_graph glow_log_partition glow_dump_partition glow_dump_compilation_log
	glow_dump_backend_specific_ir_json glow_dump_nnpi_compiler_data glow_dump_custom_kernel_files torch_glow_imaginary_flag
	glow_save_onnxifi_model glow_save_onnxifi_io glow_nnpi_timeout_ms glow_num_compilation_threads
	glow_device_init_timeout_ms glow_enable_sanitize_inputs
	dump-ir
	nnpa-save-device-placement-file
	nuphar_dump_partition nuphar_dump_fused_nodes nuphar_cache_path nuphar_cache_so_name nuphar_cache_model_checksum
	nuphar_cache_force_no_jit dump_all_options codegen_dump_module codegen_dump_lower codegen_dump_schedule`)

func TestEveryOption(t *testing.T) {
	checkOptions(t, jitrt.Pipeline, 9)
	checkOptions(t, nnpa.Pipeline, 20)
	checkOptions(t, glow.Pipeline, 85)
	checkOptions(t, glow.IRPipeline, 8)
	checkOptions(t, nuphar.Pipeline, 22)
}

// checkOptions gives each option other values, from each source. Sources must agree,
// and the key must change exactly if the option can change the output.
func checkOptions[T any](t *testing.T, def *pipeline.Definition[T], count int) {
	entry := model.TableOf(def).Lookup(def.Info().Name)
	if len(entry.Fields) != count {
		t.Errorf("%s has %d options, want %d", entry.Name, len(entry.Fields), count)
	}
	host := pipeline.Part("host", "any")
	defaults := def.New()
	defaultKey, defaultHash := must(def.Key(&defaults, host)), must(def.Hash(&defaults))
	seen := map[pipeline.Key]string{defaultKey: "the defaults"}
	for _, f := range entry.Fields {
		t.Run(entry.Name+"/"+f.Name, func(t *testing.T) {
			if f.Help == "" || f.Group == "" {
				t.Error("it lacks help or a group")
			}
			for _, text := range otherValues(t, f) {
				spec := entry.Name + "{" + f.Name + "={" + text + "}}"
				options := must(def.Parse(spec))
				key := must(def.Key(&options, host))
				keyed := !slices.Contains(outsideKey, f.Name)
				if other, shared := seen[key]; keyed && shared || !keyed && key != defaultKey {
					t.Errorf("%s has the key of %q", spec, other)
				}
				if changed := must(def.Hash(&options)) != defaultHash; changed != keyed {
					t.Errorf("%s changes the hash: %v", spec, changed)
				}
				if keyed {
					seen[key] = spec
				}
				if must(must(builtin.Parse(spec)).Key(host)) != key {
					t.Errorf("the registry gives %s another key", spec)
				}
				want := must(def.Text(&options))
				for name, source := range sourcesOf(t, def, f, text) {
					loaded := def.New()
					if _, err := config.Load(def, &loaded, source); err != nil {
						t.Errorf("%s: %v", name, err)
					} else if got := must(def.Text(&loaded)); got != want || must(def.Key(&loaded, host)) != key {
						t.Errorf("%s gives %s or another key, want %s", name, got, want)
					}
				}
			}
		})
	}
}

// otherValues returns values of f that differ from its default and from each other.
func otherValues(t *testing.T, f *model.Field) []string {
	values := []string{"2", "3"}
	switch {
	case f.File:
		values = []string{t.TempDir(), t.TempDir()}
	case f.Kind == model.Bool:
		values = []string{"true", "false"}
	case f.Kind == model.Enum:
		values = slices.Clone(f.Enum)
		if f.Open {
			values = append(values, "other")
		}
	case f.Kind == model.Map:
		values = []string{"a=1", "a=2", "b=1"}
	case f.List:
		values = []string{"2,3", "3,2"}
	}
	return slices.DeleteFunc(values, func(text string) bool { return f.Default.Present && text == must(canon.Value(f, f.Default)) })
}

// sourcesOf returns each kind of source, all of which give f that value.
func sourcesOf[T any](t *testing.T, def *pipeline.Definition[T], f *model.Field, text string) map[string]config.Source {
	arg := "--" + f.Name + "=" + text
	items := []string{text}
	if f.List {
		items = strings.Split(text, ",")
	}
	flagFile := filepath.Join(t.TempDir(), "flags")
	if err := os.WriteFile(flagFile, []byte(arg+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("T_"+strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_")), text)
	t.Setenv("FLAGS_"+f.Name, text)
	t.Setenv("ALL_FLAGS", strconv.Quote(arg))
	set := flag.NewFlagSet("", flag.ContinueOnError)
	bound := config.Bind(def, set)
	if err := set.Parse([]string{arg}); err != nil {
		t.Fatal(err)
	}
	return map[string]config.Source{
		"JSON":          config.JSON(must(json.Marshal(map[string]json.RawMessage{f.Name: asJSON(f, items)}))),
		"a variable":    config.Env("T_"),
		"a spec":        config.Spec(f.Name + "={" + text + "}"),
		"settings":      config.Settings(f.Name + ":" + strings.Join(items, ", "+f.Name+":")),
		"package flag":  bound,
		"gflags":        config.GFlags("", []string{arg}),
		"a flag file":   config.GFlags("", []string{"--flagfile", flagFile}),
		"--fromenv":     config.GFlags("", []string{"--fromenv", f.Name}),
		"llvm::cl":      config.LLVM{}.Flags([]string{arg}),
		"flags in $ENV": config.LLVM{}.EnvFlags("ALL_FLAGS"),
	}
}

func asJSON(f *model.Field, items []string) json.RawMessage {
	v := model.Scalar(items[0])
	if key, value, _ := strings.Cut(items[0], "="); f.Kind == model.Map {
		v = model.MapValue(map[string]string{key: value})
	} else if f.List {
		for _, item := range items {
			v.Items = append(v.Items, model.Scalar(item))
		}
	}
	return must(jsonvalue.Value(f, v))
}

func TestInputFilesEnterByContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input")
	for _, option := range []string{
		"nnpa{nnpa-load-device-placement-file", "device-placement{load-config-file", "glow{glow_injected_ia_op_kernel_path",
	} {
		p := must(builtin.Parse(option + "={" + path + "}}"))
		var keys []pipeline.Key
		for _, content := range []string{"one", "two", "one"} {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			keys = append(keys, must(p.Key()))
		}
		if keys[0] == keys[1] || keys[0] != keys[2] {
			t.Errorf("the keys of %s} do not follow the content: %v", option, keys)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		if _, err := p.Key(); err == nil {
			t.Errorf("%s} has a key without its file", option)
		}
	}
}

func TestValuesThatAskTheHost(t *testing.T) {
	for spec, asks := range map[string]bool{
		"nuphar": true, "nuphar{nuphar_codegen_target=}": true, "nuphar{nuphar_codegen_target=llvm}": true,
		"nuphar{nuphar_codegen_target={llvm -mcpu=native}}": true, "nuphar{nuphar_codegen_target=avx2}": false,
		"glow": false, "glow{glow_scan_devices}": true, "glow{glow_num_devices=0}": true,
		"nnpa": false, "nnpa{mcpu=native}": true, "glow-ir": false, "pipeline": false,
	} {
		p := must(builtin.Parse(spec))
		if _, err := p.Key(); asks != (err != nil && strings.Contains(err.Error(), "needs-host")) {
			t.Errorf("the key of %s gives %v", spec, err)
		}
		if must(p.Key(pipeline.Part("host", "a"))) == must(p.Key(pipeline.Part("host", "b"))) {
			t.Errorf("two hosts share the key of %s", spec)
		}
	}
}
