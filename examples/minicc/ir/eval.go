package ir

// Apply computes an operation that has no effect.
func (op Op) Apply(args []int64) int64 {
	switch op {
	case Add:
		return args[0] + args[1]
	case Sub:
		return args[0] - args[1]
	case Mul:
		return args[0] * args[1]
	case Shl:
		return args[0] << (args[1] & 63)
	case Less:
		if args[0] < args[1] {
			return 1
		}
		return 0
	}
	if args[0] != 0 {
		return args[1]
	}
	return args[2]
}

// Eval runs f, which must get an argument for each parameter, and hands what it prints to output.
func (m *Module) Eval(f *Func, args []int64, output func(int64)) int64 {
	names := map[Value]int64{}
	for i, param := range f.Params {
		names[param] = args[i]
	}
	get := func(v Value) int64 {
		if n, ok := v.Int(); ok {
			return n
		}
		return names[v]
	}
	for _, in := range f.Body {
		operands := make([]int64, len(in.Args))
		for i, arg := range in.Args {
			operands[i] = get(arg)
		}
		switch in.Op {
		case Call:
			names[in.Name] = m.Eval(m.Func(in.Callee), operands, output)
		case Print:
			output(operands[0])
			names[in.Name] = operands[0]
		default:
			names[in.Name] = in.Op.Apply(operands)
		}
	}
	return get(f.Result)
}
