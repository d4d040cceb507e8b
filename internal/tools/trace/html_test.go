package trace

import (
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// inspector holds the page in a frame, uses it as a reader would, and writes down
// what the browser made of it.
const inspector = `<!DOCTYPE html><pre id="seen"></pre><iframe src="/page" width="1000" height="700" onload="
	const page = this.contentDocument, all = selector => [...page.querySelectorAll(selector)]
	const second = page.getElementById('pass-2'), wasOpen = second.open
	second.querySelector('summary').click()
	document.getElementById('seen').textContent = JSON.stringify({
		Title: page.title,
		Intruders: all('script, img, iframe, link, [onerror]').length,
		Rows: all('details').length,
		Bars: all('svg rect').filter(bar => bar.getBoundingClientRect().height > 0).length,
		Opens: !wasOpen && second.open,
		Removed: all('.diff .del').map(line => line.innerText).join(''),
		Legend: page.querySelector('.legend').innerText,
		Overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
	})"></iframe>`

func TestPageInChromium(t *testing.T) {
	t.Parallel()
	const hostile = `</span></pre></svg><script>document.title='taken'</script><img src=x onerror=alert(1)>&amp;{{.}}`
	chromium := jobtest.Tool(t, "chromium")
	input := jobtest.File(t, "<img>.mlir", `func.func private @f() attributes {note = "`+hostile+`"} {
	  "<img src=x>.op"() : () -> ()
	  %unused = arith.constant 1 : i32
	  return
	}`)
	j := jobtest.Open(t, "mlir-opt-22", input, "--allow-unregistered-dialect", "--cse", "--symbol-dce", "--print-ir=label=<script>")
	var page strings.Builder
	if err := traced(t, j).WriteHTML(context.Background(), &page); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		texts := map[string]string{"/": inspector, "/page": page.String(), "/favicon.ico": ""}
		text, known := texts[r.URL.Path]
		if !known {
			t.Errorf("the page loads %s", r.URL)
		}
		_, _ = w.Write([]byte(text))
	}))
	defer server.Close()

	scratch, err := process.NewScratch("test")
	if err != nil {
		t.Fatal(err)
	}
	defer scratch.Remove()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + scratch.Path("profile"), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise
		args = append(args, "--no-sandbox")
	}
	result, err := process.Run(context.Background(), scratch.Confine(process.Command{Path: chromium, Args: args, Timeout: 2 * time.Minute}))
	found := regexp.MustCompile(`(?s)<pre id="seen">(.+?)</pre>`).FindSubmatch(result.Stdout)
	if err != nil || found == nil {
		t.Fatalf("Chromium %s: %v\n%s", result.Ending, err, result.Stderr)
	}
	var seen struct {
		Title, Removed, Legend string
		Intruders, Rows, Bars  int
		Opens, Overflows       bool
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &seen); err != nil {
		t.Fatal(err)
	}
	if seen.Title != "pipeopt trace" || seen.Intruders > 0 || !strings.Contains(seen.Removed, hostile) || !strings.Contains(seen.Legend, "<img src=x>") {
		t.Errorf("the IR has not stayed text: %+v", seen)
	}
	if seen.Rows != 3 || seen.Bars < 8 || !seen.Opens || seen.Overflows {
		t.Errorf("the page is broken: %+v", seen)
	}
}
