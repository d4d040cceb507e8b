package store

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// An httpServer keeps each entry at its URL, a slash and the entry's name. A user
// and password in the URL go as basic authentication.
type httpServer struct{ base *url.URL }

func (h httpServer) get(ctx context.Context, name string, to io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.base.JoinPath(name).String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		_, err = io.Copy(to, response.Body)
		return err
	case http.StatusNotFound:
		return errAbsent
	}
	return statusError(response)
}

func (h httpServer) put(ctx context.Context, name string, from io.Reader, size int64) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, h.base.JoinPath(name).String(), from)
	if err != nil {
		return err
	}
	request.ContentLength = size
	request.Header.Set("Content-Type", "application/octet-stream")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// Some redirects turn a PUT into a GET, whose success stores nothing.
	if response.StatusCode/100 != 2 || response.Request.Method != http.MethodPut {
		return statusError(response)
	}
	return nil
}

func statusError(response *http.Response) error {
	return fmt.Errorf("the server answers %s with %d %s",
		response.Request.Method, response.StatusCode, http.StatusText(response.StatusCode))
}
