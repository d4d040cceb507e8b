package cli

// examples holds the examples of the commands that work for any registry. They are
// here because they name pipeopt's own passes and catalogs.
var examples = map[string]string{
	"parse": `  pipeopt parse 'pipeline<vectorize=true reduction-2d-tile-sizes=4,4>'
  pipeopt parse 'builtin.module(func.func(cse,canonicalize{max-iterations=3}))'
  pipeopt parse --json -f lower.pipeline`,

	"canon": `  pipeopt canon --anchor builtin.module 'canonicalize<top-down=0 max-iterations=0x10>'
  pipeopt canon -- --affine-loop-tile=tile-size=4 --cse
  pipeopt canon --expand 'pipeline<vectorize=true vector-size=16>'`,

	"key": `  pipeopt key 'builtin.module(func.func(cse))'
  pipeopt key --explain 'pipeline<vectorize>'
  pipeopt key --sha256 --tool mlir-opt-22 --file input=kernel.mlir -f lower.pipeline`,

	"fmt": `  pipeopt fmt 'builtin.module(func.func(cse,canonicalize),symbol-dce)'
  pipeopt fmt -w *.pipeline
  mlir-opt --pass-pipeline="$(pipeopt fmt --oneline -f lower.pipeline)" in.mlir`,

	"list": `  pipeopt list affine
  pipeopt list --catalog mlir-19 --all`,

	"describe": `  pipeopt describe canonicalize
  pipeopt describe tf-jitrt-pipeline`,

	"options": `  pipeopt options glow -- --glow_global_fp16 --noglow_log_partition --enable-DRT
  NUPHAR_CODEGEN_TARGET=avx2 pipeopt options nuphar --env --settings 'nuphar_fast_math:polynormial_math'
  pipeopt options nnpa --config nnpa.json --json -- -O3 --mcpu=z16 --EmitZLowIR`,

	"check": `  pipeopt check test/ lower.pipeline
  pipeopt check --strict --json test/
  pipeopt check --from mlir-19 test/`,

	"diff": `  pipeopt diff 'pipeline<vector-size=8>' 'pipeline<vector-size=16>'
  pipeopt diff old.pipeline new.pipeline
  pipeopt key --explain -f lower.pipeline | pipeopt diff yesterday.key -`,

	"completion": `  eval "$(pipeopt completion bash)"    # in ~/.bashrc
  source <(pipeopt completion zsh)     # in ~/.zshrc, after compinit
  pipeopt completion fish | source     # in ~/.config/fish/config.fish`,
}
