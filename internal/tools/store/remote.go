package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

var (
	errAbsent = errors.New("there is no such entry")
	errSlow   = errors.New("it is too slow or does not answer")
)

// A backend maps names to bytes. Its get returns errAbsent for a name that it lacks.
type backend interface {
	get(ctx context.Context, name string, to io.Writer) error
	put(ctx context.Context, name string, from source, size int64) error
}

// A remote is a backend that is never waited for beyond a time limit. The backend
// works in a goroutine, so that even a call that cannot be
// interrupted, as on a dead network mount, can be left behind.
type remote struct {
	backend backend
	shown   string   // its address without user, password and query
	secrets []string // to keep out of errors, in case a server repeats them
	timeout time.Duration
	minRate int64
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
		return &remote{backend: folder(dir), shown: printable.Line(dir), timeout: timeout, minRate: minRate}, err
	}

	u, err := url.Parse(address)
	if err != nil || strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@") && u.Scheme != "file" {
		return nil, errors.New("the remote store's URL is malformed; in a password, write / ? # @ and % as %2F %3F %23 %40 and %25")
	}
	shown := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	r := &remote{shown: shown.String(), timeout: timeout, minRate: minRate}
	if password, _ := u.User.Password(); password != "" {
		r.secrets = append(r.secrets, password)
	} else if user := u.User.Username(); user != "" { // alone, it is a token or Redis's password
		r.secrets = append(r.secrets, user)
	}

	switch scheme = strings.ToLower(scheme); {
	case scheme == "file" && u.Host == "" && u.Path != "":
		r.backend = folder(filepath.FromSlash(u.Path))
	case (scheme == "http" || scheme == "https") && u.Host != "":
		r.backend = httpServer{u}
	case (scheme == "redis" || scheme == "rediss") && u.Host != "":
		r.backend, err = newRedisServer(*u)
	default:
		return nil, errors.New("the remote store must be a folder, or a URL with a host after redis://, rediss://, http:// or https://")
	}
	return r, err
}

// get fetches an entry of at most limit bytes.
func (r *remote) get(ctx context.Context, name string, to io.Writer, limit int64) error {
	return r.await(ctx, func(t *transfer) error { return r.backend.get(t.ctx, name, &download{t, to, limit}) })
}

func (r *remote) put(ctx context.Context, name string, from source, size int64) error {
	return r.await(ctx, func(t *transfer) error {
		return r.backend.put(t.ctx, name, func() io.Reader { return upload{t, from()} }, size)
	})
}

// await waits for the work while it makes progress. A failure that took long counts as [errSlow].
func (r *remote) await(ctx context.Context, work func(*transfer) error) error {
	t := newTransfer(ctx, r.timeout, r.minRate)
	done := make(chan error, 1)
	go func() { done <- work(t) }()
	var err error
	select {
	case err = <-done:
	case <-t.ctx.Done():
		err = t.ctx.Err()
	}
	cause := context.Cause(t.ctx)
	switch delay := t.end(); {
	case err == nil || errors.Is(err, errAbsent):
		return err
	case cause != nil:
		return cause
	case delay >= r.timeout/3:
		return fmt.Errorf("%w: %s", errSlow, r.describe(err))
	}
	return errors.New(r.describe(err))
}

// describe returns the text of an error without the secrets.
func (r *remote) describe(err error) string {
	var request *url.Error
	if errors.As(err, &request) { // it quotes the URL
		err = request.Err
	}
	text := err.Error()
	for _, secret := range r.secrets {
		pattern := regexp.QuoteMeta(strings.ToValidUTF8(secret, "\uFFFD"))
		if len(secret) < 6 { // inside other words, the stars would garble the text and give the secret away
			pattern = `(?:^|\b|\s)` + pattern + `(?:$|\b|\s)`
		}
		text = regexp.MustCompile(pattern).ReplaceAllString(text, "***")
	}
	return printable.Line(text)
}
