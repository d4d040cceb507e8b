package store

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// minRate is the speed, in bytes a second, below which a transfer is given up.
	minRate = 256 << 10

	// maxInFlight is how much of an upload may wait in the buffers of the network, where
	// its progress cannot be seen.
	maxInFlight = 8 << 20
)

// A transfer has a context that ends when nothing has passed for the timeout, or when
// it has fallen that far behind its rate.
type transfer struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	timeout time.Duration
	rate    int64

	// mutex is held while the caller's data is in use. After end, it is not used again.
	mutex sync.Mutex
	due   time.Time // when the bytes so far would have passed at that rate
}

func newTransfer(ctx context.Context, timeout time.Duration, rate int64) *transfer {
	t := &transfer{timeout: timeout, rate: rate, due: time.Now()}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	t.timer = time.AfterFunc(timeout, func() { t.cancel(errSlow) })
	return t
}

func (t *transfer) timeFor(bytes int) time.Duration {
	return time.Duration(bytes) * time.Second / time.Duration(t.rate)
}

// pass calls move, unless the transfer has ended. Up to unseen bytes may still be on their way.
func (t *transfer) pass(unseen int, move func() (int, error)) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.ctx.Err() != nil {
		return 0, context.Cause(t.ctx)
	}
	n, err := move()
	t.due = t.due.Add(t.timeFor(n))
	t.timer.Reset(t.timeout + min(time.Until(t.due), t.timeFor(unseen)))
	return n, err
}

// end returns how far the transfer has fallen behind its rate.
func (t *transfer) end() time.Duration {
	t.cancel(nil)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.timer.Stop()
	return time.Since(t.due)
}

type upload struct {
	*transfer
	from io.Reader
}

func (u upload) Read(p []byte) (int, error) {
	return u.pass(maxInFlight, func() (int, error) { return u.from.Read(p) })
}

type download struct {
	*transfer
	to   io.Writer
	room int64
}

func (d *download) Write(p []byte) (int, error) {
	if d.room -= int64(len(p)); d.room < 0 {
		return 0, errors.New("the entry is larger than the limit of the cache")
	}
	return d.pass(0, func() (int, error) { return d.to.Write(p) })
}
