package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

const password = "s3cr3t-w0rd"

// patience is the timeout towards real servers, which a busy machine may starve.
const patience = time.Minute

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

// serve starts a real server, and waits until it listens.
func serve(t *testing.T, address, program string, args ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts " + program)
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/usr/sbin")
	cmd := exec.Command(testenv.Tool(t, program), args...)
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(&log)
		}
	})
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			return
		}
	}
	t.Fatalf("%s does not listen", program)
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// exercise holds a remote store to all that every one must do. damage spoils the
// entry with a name.
func exercise(t *testing.T, address string, damage func(name string)) {
	machine := func(readOnly bool) fixture {
		return open(t, Options{Remote: address, RemoteReadOnly: readOnly, Timeout: patience})
	}
	// An entry of this size ends exactly where a piece of Redis's does.
	const overhead = len("pipeopt-entry 1  524168\n") + 64 + 32
	for _, size := range []int{0, 10, redisPiece - overhead, 5<<20 + 1} {
		name, data := fmt.Sprint("entry ", size), noise(size)
		reader, writer := machine(true), machine(false)
		reader.put(name, data)
		if writer.get(name) != nil {
			t.Error("a read-only store was written")
		}
		writer.put(name, data)
		other := machine(true)
		if got := other.get(name); got == nil || !bytes.Equal(got, data) || other.stats().Entries != 1 {
			t.Errorf("%d bytes came back as %d, or were not kept", size, len(got))
		}
		if all := append(*writer.errors, *other.errors...); len(all) > 0 {
			t.Errorf("errors: %q", all)
		}
	}

	damage(nameOf("entry 10").String())
	mender := machine(false)
	if mender.get("entry 10") != nil {
		t.Error("a damaged entry was served")
	}
	mender.expectError("damaged")
	mender.put("entry 10", []byte("mended"))
	if got := machine(true).get("entry 10"); string(got) != "mended" {
		t.Errorf("the entry was not replaced: %q", got)
	}
}

// expectRefusal expects a store to fail with the message, to keep its password to
// itself, and to leave the local store working.
func expectRefusal(t *testing.T, address, message string, size int) {
	t.Helper()
	f := open(t, Options{Remote: address, Timeout: patience})
	if f.get("refused") != nil {
		t.Error("a hit")
	}
	f.put("refused", noise(size))
	f.expectError(message)
	if len(f.get("refused")) != size || f.stats().StoreErrors == 0 || strings.Contains(fmt.Sprint(*f.errors), password) {
		t.Errorf("errors %q, stats %+v", *f.errors, f.stats())
	}
}

func TestSharedFolder(t *testing.T) {
	dir := t.TempDir()
	exercise(t, dir, func(name string) { must(t, os.Truncate(folder(dir).path(name), 100)) })
	must(t, os.WriteFile(filepath.Join(dir, "file"), nil, 0o600))
	expectRefusal(t, filepath.Join(dir, "file"), "writing", 10)
}

func TestRealRedis(t *testing.T) {
	address := freeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	serve(t, address, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir(), "--requirepass", password)
	url := "redis://:" + password + "@" + address + "/2"
	conn, err := redis.DialURL(url)
	must(t, err)
	defer func() { _ = conn.Close() }()
	do := func(command string, args ...any) any {
		reply, err := conn.Do(command, args...)
		must(t, err)
		return reply
	}
	exercise(t, url, func(name string) { do("SETRANGE", redisPrefix+name, 90, "x") })
	if keyspace := fmt.Sprintf("%s", do("INFO", "keyspace")); !strings.Contains(keyspace, "db2:keys=4,expires=0") {
		t.Errorf("want four lasting keys in\n%s", keyspace)
	}

	expectRefusal(t, "redis://:wrong-"+password+"@"+address, "WRONGPASS", 10)
	do("CONFIG", "SET", "maxmemory", "1mb")
	expectRefusal(t, url, "OOM", 2<<20)
}

func TestRealNginx(t *testing.T) {
	address, dir := freeAddress(t), t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, "root", "cache"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "users"), []byte("builder:{PLAIN}"+password+"\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(`
		daemon off; master_process off; pid pid; error_log stderr; events {}
		http {
			access_log off;
			client_body_temp_path body; proxy_temp_path body; fastcgi_temp_path body; uwsgi_temp_path body; scgi_temp_path body;
			server {
				listen `+address+`; root root; auth_basic cache; auth_basic_user_file users;
				location /cache/ { dav_methods PUT; client_max_body_size 6m; }
			}
		}`), 0o600))
	serve(t, address, "nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	server := "http://builder:" + password + "@" + address
	exercise(t, server+"/cache/", func(name string) { must(t, os.Truncate(filepath.Join(dir, "root", "cache", name), 100)) })

	expectRefusal(t, server+"/cache", "413", 7<<20)
	expectRefusal(t, server+"/elsewhere", "405", 10)
	expectRefusal(t, "http://builder:wrong-"+password+"@"+address+"/cache", "401", 10)
}

func TestDeadServer(t *testing.T) {
	for _, scheme := range []string{"redis", "rediss", "http", "https"} {
		expectRefusal(t, scheme+"://user:"+password+"@"+freeAddress(t)+"?token="+password, "refused", 10)
	}
}

// Neither a server that says nothing nor one that drips can hold a build up, and
// only the first to meet it waits.
func TestSlowServer(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0") // the kernel accepts, and nobody reads
	must(t, err)
	defer func() { _ = silent.Close() }()
	var requests atomic.Int32
	dripping := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		for r.Context().Err() == nil {
			fmt.Fprint(w, "x")
			w.(http.Flusher).Flush()
			time.Sleep(10 * time.Millisecond)
		}
	}))
	defer dripping.Close()

	const timeout = 100 * time.Millisecond
	for _, address := range []string{"redis://" + silent.Addr().String(), "http://" + silent.Addr().String(), dripping.URL} {
		options := Options{Dir: t.TempDir(), Remote: address, Timeout: timeout}
		first := open(t, options)
		first.get("a")
		first.expectError("too slow or does not answer")
		second := open(t, options)
		second.get("b")
		second.put("b", nil)
		second.expectError("left alone")
		if address != dripping.URL {
			writer := open(t, Options{Remote: address, Timeout: timeout})
			writer.put("a", noise(16<<20))
			writer.expectError("too slow or does not answer")
		}
	}
	if requests.Load() > 1 {
		t.Errorf("the slow server got %d requests", requests.Load())
	}
}

func TestBadAddressIsNotQuoted(t *testing.T) {
	for _, form := range []string{
		"redis://user:%s/x@127.0.0.1", "http://user:12/%s@127.0.0.1", "http://user:1#%s@127.0.0.1", "http://user:%s%%zz@127.0.0.1",
		"user:%s@127.0.0.1:6379", "s3://user:%s@127.0.0.1", "redis://user:%s@", "%s://", " http://user:%s@127.0.0.1",
	} {
		_, err := Open(Options{Dir: t.TempDir(), Remote: fmt.Sprintf(form, password)})
		if err == nil || strings.Contains(err.Error(), password) {
			t.Errorf("%s: got %v", form, err)
		}
	}
}
