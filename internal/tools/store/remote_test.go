package store

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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
	secure := freeAddress(t)
	_, securePort, _ := net.SplitHostPort(secure)
	serve(t, secure, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir(), "--requirepass", password,
		"--tls-port", securePort, "--tls-cert-file", certificate, "--tls-key-file", privateKey, "--tls-auth-clients", "no")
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

	// Over TLS, in the database of the query, and with only the commands that docs/cache.md lists.
	do("ACL", "SETUSER", "e", "on", ">"+password, "~"+redisPrefix+"*", "+getrange", "+set", "+append", "+rename", "+persist", "+del", "+select")
	do("SELECT", 3)
	exercise(t, "rediss://e:"+password+"@"+secure+"?db=3", func(name string) { do("SETRANGE", redisPrefix+name, 90, "x") })
	if keyspace := fmt.Sprintf("%s", do("INFO", "keyspace")); !strings.Contains(keyspace, "db3:keys=4,expires=0") {
		t.Errorf("want four lasting keys in database 3:\n%s", keyspace)
	}
	expectRefusal(t, "rediss://:"+password+"@localhost:"+securePort, "certificate", 10)

	expectRefusal(t, "redis://e:wrong-"+password+"@"+address, "WRONGPASS invalid username-password pair", 10)
	expectRefusal(t, "redis://:a@"+address, "WRONGPASS invalid username-password pair", 10)
	do("CONFIG", "SET", "maxmemory", "1mb")
	expectRefusal(t, url, "OOM", 2<<20)
}

func TestRealNginx(t *testing.T) {
	address, secure, dir := freeAddress(t), freeAddress(t), t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, "root", "cache"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "users"), []byte("builder:{PLAIN}"+password+"\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(`
		daemon off; master_process off; pid pid; error_log stderr; events {}
		http {
			access_log off;
			client_body_temp_path body; proxy_temp_path body; fastcgi_temp_path body; uwsgi_temp_path body; scgi_temp_path body;
			server {
				listen `+address+`; listen `+secure+` ssl; ssl_certificate `+certificate+`; ssl_certificate_key `+privateKey+`;
				root root; auth_basic cache; auth_basic_user_file users; client_max_body_size 6m;
				location /cache/ { dav_methods PUT; create_full_put_path on; }
				location ~ ^/moved/(.*) { return 307 /cache/307/$1; }
				location ~ ^/gone/(.*) { return 308 https://`+secure+`/cache/308/$1; }
				location ~ ^/plain/(.*) { return 307 http://`+address+`/cache/$1; }
				location ~ ^/found/(.*) { return 302 /cache/$1; }
			}
		}`), 0o600))
	serve(t, address, "nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	server := "http://builder:" + password + "@" + address
	secureServer := "https://builder:" + password + "@" + secure
	for url, folder := range map[string]string{
		server + "/cache/": "", secureServer + "/cache/tls": "tls", server + "/moved": "307", server + "/gone": "308",
	} {
		exercise(t, url, func(name string) { must(t, os.Truncate(filepath.Join(dir, "root", "cache", folder, name), 100)) })
	}
	expectRefusal(t, secureServer+"/plain", "from https to http", 10)
	expectRefusal(t, server+"/found", "302", 10)
	expectRefusal(t, strings.Replace(secureServer, "127.0.0.1", "localhost", 1)+"/cache", "certificate", 10)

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
			writer.remote.minRate *= 100 // or what the kernel's buffers take would earn it many seconds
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
		"user:%s@127.0.0.1:6379", "s3://user:%s@127.0.0.1", "redis://user:%s@", "redis://:%s@127.0.0.1/1?db=2", "%s://", " http://user:%s@127.0.0.1",
	} {
		_, err := Open(Options{Dir: t.TempDir(), Remote: fmt.Sprintf(form, password)})
		if err == nil || strings.Contains(err.Error(), password) {
			t.Errorf("%s: got %v", form, err)
		}
	}
}

// The files of a certificate for 127.0.0.1, which this process trusts.
var certificate, privateKey string

func TestMain(m *testing.M) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "pipeopt-test-")
	check(err)
	server := httptest.NewTLSServer(nil) // for its certificate
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	check(err)
	certificate, privateKey = filepath.Join(dir, "certificate.pem"), filepath.Join(dir, "key.pem")
	check(os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	check(os.WriteFile(privateKey, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	check(os.Setenv("SSL_CERT_FILE", certificate))
	m.Run()
	check(os.RemoveAll(dir))
}

func serveHandler(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestServerThatFailsSlowlyIsLeftAlone(t *testing.T) {
	var requests atomic.Int32
	const timeout = 3 * time.Second
	f := open(t, Options{Timeout: timeout, Remote: serveHandler(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(timeout / 3)
		w.WriteHeader(http.StatusServiceUnavailable)
	})})
	f.get("a")
	f.expectError("503")
	f.put("a", nil)
	f.get("b")
	if requests.Load() != 1 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

// The kernel's buffers take all of this upload at once, so its progress cannot be seen.
func TestUploadAboveTheFloorIsWaitedFor(t *testing.T) {
	const piece, size = 32 << 10, 1 << 20
	var received atomic.Int64
	f := open(t, Options{Timeout: 200 * time.Millisecond, Remote: serveHandler(t, func(_ http.ResponseWriter, r *http.Request) {
		for n := int64(piece); n == piece; received.Add(n) {
			time.Sleep(time.Second * piece / (4 * minRate))
			n, _ = io.CopyN(io.Discard, r.Body, piece)
		}
	})})
	f.put("a", noise(size))
	if received.Load() < size || len(*f.errors) > 0 {
		t.Errorf("the server got %d bytes; errors: %q", received.Load(), *f.errors)
	}
}

func TestForbiddenMeansAbsent(t *testing.T) {
	var stored sync.Map
	address := serveHandler(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			body, _ := io.ReadAll(r.Body)
			stored.Store(r.URL.Path, body)
		} else if body, found := stored.Load(r.URL.Path); found {
			_, _ = w.Write(body.([]byte))
		} else {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	open(t, Options{Remote: address}).put("second", []byte("code"))
	f := open(t, Options{Remote: address})
	entry := f.Get(context.Background(), Query{Names: []Name{nameOf("first"), nameOf("second")}, Sections: 1})
	if entry == nil || len(*f.errors) > 0 {
		t.Fatalf("got %v; errors: %q", entry, *f.errors)
	}
	entry.Close()
}

func TestFetchingFromAFolderCountsAsUse(t *testing.T) {
	shared := open(t, Options{MaxSize: overhead + 2*blockSize})
	writer := open(t, Options{Remote: string(shared.local)})
	for i, name := range []string{"first", "second"} {
		writer.put(name, []byte("code"))
		must(t, os.Chtimes(shared.local.path(nameOf(name).String()), time.Time{}, time.Now().Add(time.Duration(i-2)*time.Hour)))
	}
	open(t, Options{Remote: string(shared.local)}).get("first")
	_, err := shared.Trim()
	must(t, err)
	if shared.get("first") == nil || shared.get("second") != nil {
		t.Error("the wrong entry is left")
	}
}
