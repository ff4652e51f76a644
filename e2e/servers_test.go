package e2e

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"botscent/internal/base/testkit"
)

// nginx puts a real nginx with these directives in front of a site.
func nginx(t *testing.T, upstream, directives string) string {
	t.Helper()
	home, address := shortTempDir(t), freeAddress(t)
	config := strings.NewReplacer("HOME", home, "ADDRESS", address, "UPSTREAM", upstream, "DIRECTIVES", directives).Replace(`
		daemon off;
		pid HOME/nginx.pid;
		events {}
		http {
			access_log off;
			client_body_temp_path HOME/body; proxy_temp_path HOME/proxy;
			fastcgi_temp_path HOME/fastcgi; uwsgi_temp_path HOME/uwsgi; scgi_temp_path HOME/scgi;
			proxy_cache_path HOME/store keys_zone=html:1m;
			server { listen ADDRESS; location / { proxy_pass UPSTREAM; DIRECTIVES } }
		}`)
	path := filepath.Join(home, "nginx.conf")
	testkit.Must(t, os.WriteFile(path, []byte(config), 0o644))
	return daemon(t, address, "nginx", "-e", "stderr", "-c", path)
}

// varnish puts a real Varnish, with this VCL after its built-in one, in front of a site.
func varnish(t *testing.T, upstream, vcl string) string {
	t.Helper()
	home, address := shortTempDir(t), freeAddress(t)
	backend, err := url.Parse(upstream)
	testkit.Must(t, err)
	path := filepath.Join(home, "default.vcl")
	testkit.Must(t, os.WriteFile(path, fmt.Appendf(nil, "vcl 4.1;\nbackend default { .host = %q; .port = %q; }\n%s\n", backend.Hostname(), backend.Port(), vcl), 0o644))
	return daemon(t, address, "varnishd", "-F", "-a", address, "-T", "none", "-f", path, "-n", filepath.Join(home, "state"), "-s", "malloc,8m")
}

func daemon(t *testing.T, address, name string, args ...string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		program = "/usr/sbin/" + name // not on an ordinary user's PATH
	}
	command := exec.Command(program, args...)
	if err := command.Start(); err != nil {
		t.Fatalf("%s does not start; make test installs it: %v", name, err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
	})
	eventually(t, name+" to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return "http://" + address + "/"
}
