package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// An httpServer keeps each entry at its URL, a slash and the entry's name. A user
// and password in the URL go as basic authentication.
type httpServer struct{ base *url.URL }

func (h httpServer) request(ctx context.Context, method, name string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, h.base.JoinPath(name).String(), nil)
	if user := h.base.User; err == nil && user != nil { // as a header, it follows a redirect on the same host
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	return request, err
}

func send(request *http.Request) (*http.Response, error) {
	const mostRedirects = 10
	client := http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
		switch {
		case len(before) == mostRedirects:
			return errors.New("the server keeps redirecting")
		case request.URL.Scheme == "https" && next.URL.Scheme != "https":
			return errors.New("the server redirects from https to http")
		case next.Method != request.Method: // a PUT would become a GET, whose success stores nothing
			return http.ErrUseLastResponse
		}
		return nil
	}}
	return client.Do(request)
}

func (h httpServer) get(ctx context.Context, name string, to io.Writer) error {
	request, err := h.request(ctx, http.MethodGet, name)
	if err != nil {
		return err
	}
	response, err := send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		_, err = io.Copy(to, response.Body)
		return err
	case http.StatusNotFound, http.StatusForbidden: // the second is S3's answer to a user who may not list
		return errAbsent
	}
	return statusError(response)
}

func (h httpServer) put(ctx context.Context, name string, from source, size int64) error {
	request, err := h.request(ctx, http.MethodPut, name)
	if err != nil {
		return err
	}
	request.Body = io.NopCloser(from())
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(from()), nil }
	request.ContentLength = size
	request.Header.Set("Content-Type", "application/octet-stream")
	response, err := send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return statusError(response)
	}
	return nil
}

func statusError(response *http.Response) error {
	return fmt.Errorf("the server answers %s with %d %s",
		response.Request.Method, response.StatusCode, http.StatusText(response.StatusCode))
}
