package lint

import "github.com/pipeopt/pipeopt/internal/model"

// IsLLVM reports whether r describes LLVM's opt rather than a tool of MLIR.
func (r Release) IsLLVM() bool { return model.LanguageOf(model.TableOf(r.Registry)) != nil }
