package e2e

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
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

// apache puts a real Apache with its disk cache, and these directives, in front of a site.
func apache(t *testing.T, upstream, directives string) string {
	t.Helper()
	home, address := serversHome(t), freeAddress(t)
	var config strings.Builder
	for _, module := range []string{"mpm_event", "authz_core", "proxy", "proxy_http", "cache", "cache_disk"} {
		fmt.Fprintf(&config, "LoadModule %s_module /usr/lib/apache2/modules/mod_%[1]s.so\n", module)
	}
	config.WriteString(strings.NewReplacer("HOME", home, "ADDRESS", address, "UPSTREAM", strings.TrimSuffix(upstream, "/")+"/").Replace(`
		ServerName localhost
		Listen ADDRESS
		User www-data
		Group www-data
		DefaultRuntimeDir HOME
		PidFile HOME/apache.pid
		ErrorLog HOME/error.log
		ProxyPass / UPSTREAM
		CacheEnable disk /
		CacheRoot HOME
		`) + directives + "\n")
	testkit.Write(t, home, testkit.Files{"apache.conf": config.String()})
	return daemon(t, address, "apache2", "-DFOREGROUND", "-f", filepath.Join(home, "apache.conf"))
}

// squid puts a real Squid in front of a site. It has Debian's rule for queries, and more after the rule for pages.
func squid(t *testing.T, upstream, more string) string {
	t.Helper()
	home, address := serversHome(t), freeAddress(t)
	backend, err := url.Parse(upstream)
	testkit.Must(t, err)
	testkit.Write(t, home, testkit.Files{"squid.conf": strings.NewReplacer("HOME", home, "ADDRESS", address, "PORT", backend.Port()).Replace(`
		http_port ADDRESS accel
		cache_peer 127.0.0.1 parent PORT 0 originserver no-query no-digest no-netdb-exchange
		http_access allow all
		never_direct allow all
		visible_hostname front
		cache_log HOME/cache.log
		access_log none
		pid_filename none
		pinger_enable off
		dns_nameservers 127.0.0.1
		udp_incoming_address 127.0.0.1
		shutdown_lifetime 0 seconds
		refresh_pattern -i (/cgi-bin/|\?) 0 0% 0
		refresh_pattern . 5 20% 4320 `) + more + "\n"})
	_, port, _ := net.SplitHostPort(address)
	return daemon(t, address, "squid", "-N", "-n", "test"+port, "-f", filepath.Join(home, "squid.conf"))
}

// The ports of freeAddress lie above those that Chrome refuses, and below those that the kernel gives out.
const firstPort, portCount = 11_000, 20_000

var portsTried atomic.Int32

// freeAddress gives each port once. The kernel could give one to two tests, since it is free until a server has started.
func freeAddress(t *testing.T) string {
	t.Helper()
	for range portCount {
		offset := os.Getpid()*1000 + int(portsTried.Add(1)) // another run of the tests starts elsewhere
		address := fmt.Sprint("127.0.0.1:", firstPort+offset%portCount)
		if listener, err := net.Listen("tcp", address); err == nil {
			testkit.Must(t, listener.Close())
			return address
		}
	}
	t.Fatal("no port of loopback is free")
	return ""
}

// serversHome can be written by a server that gives up root.
func serversHome(t *testing.T) string {
	home := shortTempDir(t)
	testkit.Must(t, os.Chmod(home, 0o777))
	return home
}

func daemon(t *testing.T, address, name string, args ...string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		program = "/usr/sbin/" + name // not on an ordinary user's PATH
	}
	command := exec.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Apache ends its whole group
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
