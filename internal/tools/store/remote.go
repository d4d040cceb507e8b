package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// minRate is the speed, in bytes a second, below which a transfer is given up.
const minRate = 256 << 10

var (
	errAbsent = errors.New("there is no such entry")
	errSlow   = errors.New("it is too slow or does not answer")
)

// A backend maps names to bytes. Its get returns errAbsent for a name that it lacks.
type backend interface {
	get(ctx context.Context, name string, to io.Writer) error
	put(ctx context.Context, name string, from io.Reader, size int64) error
}

// A remote is a backend that is never waited for beyond a time limit. The backend
// works in a goroutine behind a pipe, so that even a call that cannot be
// interrupted, as on a dead network mount, can be left behind.
type remote struct {
	backend backend
	shown   string   // its address without user, password and query
	secrets []string // to keep out of errors, in case a server repeats them
	timeout time.Duration
}

// openRemote never quotes the address in an error, since a malformed one may have
// its password anywhere.
func openRemote(address string, timeout time.Duration) (*remote, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	if !isURL {
		if user, _, found := strings.Cut(address, "@"); found && strings.Contains(user[len(filepath.VolumeName(user)):], ":") {
			return nil, errors.New("the remote store looks like a URL without its start, such as redis:// or https://")
		}
		dir, err := filepath.Abs(address)
		return &remote{backend: folder(dir), shown: printable.Line(dir), timeout: timeout}, err
	}

	u, err := url.Parse(address)
	if err != nil || strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@") && u.Scheme != "file" {
		return nil, errors.New("the remote store's URL is malformed; in a password, write / ? # @ and % as %2F %3F %23 %40 and %25")
	}
	shown := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	r := &remote{shown: shown.String(), timeout: timeout}
	if password, _ := u.User.Password(); password != "" {
		r.secrets = append(r.secrets, password)
	}
	if user := u.User.Username(); user != "" { // alone, it is a token or Redis's password
		r.secrets = append(r.secrets, user)
	}

	switch scheme = strings.ToLower(scheme); {
	case scheme == "file" && u.Host == "" && u.Path != "":
		r.backend = folder(filepath.FromSlash(u.Path))
	case (scheme == "http" || scheme == "https") && u.Host != "":
		r.backend = httpServer{u}
	case (scheme == "redis" || scheme == "rediss") && u.Host != "":
		r.backend = redisServer{address}
	default:
		return nil, errors.New("the remote store must be a folder, or a URL with a host after redis://, rediss://, http:// or https://")
	}
	return r, nil
}

// get fetches an entry of at most limit bytes.
func (r *remote) get(ctx context.Context, name string, to io.Writer, limit int64) error {
	t := r.begin(ctx)
	defer t.end()
	go func() { t.writer.CloseWithError(r.backend.get(t.ctx, name, t.writer)) }()
	n, err := io.Copy(to, io.LimitReader(io.TeeReader(t.reader, t), limit+1))
	if n > limit {
		return fmt.Errorf("the entry is larger than the limit of %d bytes", limit)
	}
	return r.explain(t, err)
}

func (r *remote) put(ctx context.Context, name string, from io.Reader, size int64) error {
	t := r.begin(ctx)
	defer t.end()
	done := make(chan error, 1)
	go func() {
		done <- r.backend.put(t.ctx, name, t.reader, size)
		_ = t.reader.Close() // a backend may fail before it has read all
	}()
	_, err := io.Copy(io.MultiWriter(t.writer, t), from)
	t.writer.CloseWithError(err)
	select {
	case err := <-done:
		return r.explain(t, err)
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}

// explain returns what to tell of a transfer's error.
func (r *remote) explain(t *transfer, err error) error {
	if err == nil || errors.Is(err, errAbsent) {
		return err
	}
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	var request *url.Error
	if errors.As(err, &request) { // it quotes the URL
		err = request.Err
	}
	text := err.Error()
	for _, secret := range r.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return errors.New(printable.Line(text))
}

// A transfer is a pipe that breaks when nothing has passed for the timeout, or
// when it has fallen that far behind minRate.
type transfer struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	reader  *io.PipeReader
	writer  *io.PipeWriter
	timer   *time.Timer
	timeout time.Duration
	due     time.Time // when the bytes so far would have passed at minRate
}

func (r *remote) begin(ctx context.Context) *transfer {
	t := &transfer{timeout: r.timeout, due: time.Now()}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	t.reader, t.writer = io.Pipe()
	t.timer = time.AfterFunc(t.timeout, func() { t.cancel(errSlow) })
	context.AfterFunc(t.ctx, func() { t.reader.CloseWithError(context.Cause(t.ctx)) })
	return t
}

// Write notes that p has passed.
func (t *transfer) Write(p []byte) (int, error) {
	t.due = t.due.Add(time.Duration(len(p)) * time.Second / minRate)
	behind := max(time.Since(t.due), 0)
	t.timer.Reset(t.timeout - behind)
	return len(p), nil
}

func (t *transfer) end() {
	t.timer.Stop()
	t.cancel(nil)
}
