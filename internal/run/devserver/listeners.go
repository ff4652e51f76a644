package devserver

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/common"
	sockets "github.com/shirou/gopsutil/v4/net"

	"botscent/probe"
)

// localPatience is ample for a connection or a look-up within this machine.
const localPatience = 200 * time.Millisecond

// listeners has, for each port, the loopback and wildcard addresses on which a server listens.
type listeners map[uint16][]netip.Addr

// inOwnNamespace keeps gopsutil from obeying HOST_PROC, under which a process id means another process.
func inOwnNamespace(ctx context.Context) context.Context {
	return context.WithValue(ctx, common.EnvKey, common.EnvMap{common.HostProcEnvKey: "/proc"})
}

func findListeners(ctx context.Context, pids []int) listeners {
	found := listeners{}
	for _, pid := range pids {
		connections, _ := sockets.ConnectionsPidWithoutUidsWithContext(inOwnNamespace(ctx), "tcp", int32(pid)) // it may have ended
		for _, connection := range connections {
			if address := boundAddress(connection); connection.Status == "LISTEN" && (address.IsLoopback() || address.IsUnspecified()) {
				found[uint16(connection.Laddr.Port)] = append(found[uint16(connection.Laddr.Port)], address)
			}
		}
	}
	return found
}

func boundAddress(connection sockets.ConnectionStat) netip.Addr {
	if connection.Laddr.IP != "*" { // which is a wildcard on macOS
		address, _ := netip.ParseAddr(connection.Laddr.IP)
		return address.Unmap()
	}
	if connection.Family == syscall.AF_INET {
		return netip.IPv4Unspecified()
	}
	return netip.IPv6Unspecified()
}

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// resolve returns the addresses to which a request for a host may go.
func resolve(ctx context.Context, host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	if probe.IsLoopback(host) {
		return loopbacks
	}
	ctx, cancel := context.WithTimeout(ctx, localPatience)
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host) // a name that is unknown is not used
	for i := range addresses {
		addresses[i] = addresses[i].Unmap()
	}
	return addresses
}

// hostFor returns the printed host, since a development server can refuse its other names, unless
// that could lead to another machine or program. isTaken says whether an address accepts connections.
func hostFor(printedHost string, resolved, bound []netip.Addr, isTaken func(netip.Addr) bool) string {
	isOurs := func(address netip.Addr) bool {
		return address.IsLoopback() && slices.ContainsFunc(bound, func(own netip.Addr) bool {
			return own == address || own == netip.IPv6Unspecified() || (own.IsUnspecified() && address.Is4())
		})
	}
	isAnothers := func(address netip.Addr) bool { return !address.IsLoopback() || (!isOurs(address) && isTaken(address)) }
	switch {
	case slices.ContainsFunc(resolved, isOurs) && !slices.ContainsFunc(resolved, isAnothers):
		return printedHost
	case bound[0] == netip.IPv6Unspecified():
		return "localhost" // the socket may take either family, and the machine may lack ::1
	case bound[0].IsUnspecified():
		return loopbacks[0].String()
	default:
		return bound[0].String()
	}
}

func acceptsConnections(address netip.AddrPort) bool {
	connection, err := net.DialTimeout("tcp", address.String(), localPatience)
	if err == nil {
		connection.Close()
	}
	return err == nil
}
