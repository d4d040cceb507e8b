package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Memo says how [Incremental] keeps the results of operations of type IR. All but Verify
// are needed. Under [Parallel], the functions are called concurrently.
type Memo[IR any] struct {
	// Cache keeps the results. A *cache.Cache will do.
	Cache interface {
		Get(ctx context.Context, key pipeline.Key) (output []byte, hit bool)
		Put(ctx context.Context, key pipeline.Key, output []byte) error
	}

	// Encode returns all of an operation, and the same bytes for the same operation.
	Encode func(ir IR) ([]byte, error)
	// Decode makes an operation the one that was encoded.
	Decode func(data []byte, into IR) error

	// Reads returns a part for all else that the passes under the anchor read, such as the
	// signatures of callees or the target. If the cache outlives the process, the compiler
	// itself is among that: see package tool. Reads is called just before the passes would
	// run, and may ask for an [Analysis].
	Reads func(ctx context.Context, ir IR) ([]pipeline.KeyPart, error)

	// Verify runs the passes even where there is a result, and fails if they give another.
	// That shows something that Reads lacks. It also tries Decode. It compares encoded
	// bytes, so it cannot see what Encode leaves out.
	Verify bool
}

// Incremental lets an operation, such as "func", skip the passes under its anchor if they
// have run on an equal one before. The key covers those passes with their versions and
// options, the operation's bytes, and what the memo says that they read.
//
// The passes must change nothing but their own operation. Skipped passes call no hooks and
// count no statistics.
func Incremental[IR any](operation string, m Memo[IR]) Declaration {
	return forNested("Incremental", operation, func(_ *layout, k *kind) error {
		switch {
		case k.typ != reflect.TypeFor[IR]():
			return fmt.Errorf("the memo is for %v, but `%s` is %v", reflect.TypeFor[IR](), operation, k.typ)
		case model.IsNil(m.Cache) || m.Encode == nil || m.Decode == nil:
			return fmt.Errorf("the memo of `%s` needs a Cache, Encode and Decode", operation)
		case m.Reads == nil:
			return fmt.Errorf("the memo of `%s` needs Reads, to say what else its passes read; that may return no part", operation)
		}
		k.memo = untyped(m)
		return nil
	})
}

type memo = Memo[any]

// untyped also turns the panics of m's functions into errors.
func untyped[IR any](m Memo[IR]) *memo {
	return &memo{
		Cache: m.Cache, Verify: m.Verify,
		Encode: func(ir any) (data []byte, err error) {
			defer catch(&err)
			return m.Encode(as[IR](ir))
		},
		Decode: func(data []byte, into any) (err error) {
			defer catch(&err)
			return m.Decode(data, as[IR](into))
		},
		Reads: func(ctx context.Context, ir any) (parts []pipeline.KeyPart, err error) {
			defer catch(&err)
			return m.Reads(ctx, as[IR](ir))
		},
	}
}

// operationPart names the part with the operation's bytes. Its number is that of the format
// of a stored result: one byte of these bits, and then the operation if it is another.
const operationPart = "pipeopt incremental 1"

const (
	saidChanged = 1 << iota // a pass said so, which a fixed point goes by
	differs
)

// runOrReuse runs the passes of an anchor on one operation, unless their result is known.
func (x *execution) runOrReuse(ctx context.Context, t *task, at *visit) (bool, error) {
	m := at.kind.memo
	if m == nil || x.noIncremental {
		return x.run(ctx, t.inside, at)
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	failed := func(err error) error {
		return x.fail(t, at, report.BadMemo, "the memo of `"+at.kind.name+"` failed", err)
	}

	before, key, err := x.keyOf(ctx, t, at)
	if err != nil {
		return false, failed(err)
	}
	stored, hit := m.Cache.Get(ctx, key)
	hit = hit && len(stored) > 0
	if hit && !m.Verify {
		if stored[0]&differs != 0 {
			x.analyses.drop(at, nil)
			if err := m.Decode(stored[1:], at.ir); err != nil {
				return true, failed(err)
			}
		}
		for _, h := range x.hooks {
			if h.reused != nil {
				h.reused(ctx, at.kind.name)
			}
		}
		return stored[0]&saidChanged != 0, nil
	}

	changed, err := x.run(ctx, t.inside, at)
	if err != nil {
		return changed, err
	}
	after, err := m.Encode(at.ir)
	if err != nil {
		return changed, failed(err)
	}
	switch result := resultOf(changed, before, after); {
	case hit && !bytes.Equal(result, stored):
		err = errors.New("the passes give another result than the stored one, so they read something that Reads and Encode lack")
	case !hit && !at.spoke.Load():
		err = m.Cache.Put(ctx, key, result)
	}
	if err == nil && m.Verify {
		x.analyses.drop(at, nil) // they may point into what decoding replaces
		err = checkDecoding(m, at.ir, before, bytes.Clone(after))
	}
	if err != nil {
		return changed, failed(err)
	}
	return changed, nil
}

// keyOf returns the bytes of an operation, and the key of an anchor's passes on it.
func (x *execution) keyOf(ctx context.Context, t *task, at *visit) ([]byte, pipeline.Key, error) {
	m := at.kind.memo
	encoded, err := m.Encode(at.ir)
	if err != nil {
		return nil, pipeline.Key{}, err
	}
	encoded = bytes.Clone(encoded) // it may be the operation's own memory, which passes change
	parts, err := m.Reads((&activity{execution: x, at: at}).context(ctx), at.ir)
	if err != nil {
		return nil, pipeline.Key{}, err
	}
	key, err := t.alone.Key(append(slices.Clip(parts), pipeline.BytesPart(operationPart, encoded))...)
	return encoded, key, err
}

func resultOf(changed bool, before, after []byte) []byte {
	result := []byte{0}
	if changed {
		result[0] |= saidChanged
	}
	if !bytes.Equal(before, after) {
		result[0] |= differs
		result = append(result, after...)
	}
	return result
}

// checkDecoding makes the operation each of the encoded ones in turn, as a hit would.
func checkDecoding(m *memo, ir any, encoded ...[]byte) error {
	for _, want := range encoded {
		if err := m.Decode(bytes.Clone(want), ir); err != nil {
			return err
		}
		if got, err := m.Encode(ir); err != nil || !bytes.Equal(got, want) {
			return cmp.Or(err, errors.New("what Decode makes of an operation is not what was encoded"))
		}
	}
	return nil
}
