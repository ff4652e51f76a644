package browser

import (
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"botscent/probe"
)

const (
	nowhere = "nowhere.invalid"
	// languages make the Accept-Language that probe sends, so that a cache has one copy for both.
	languages = "en-US,en"
)

// switches leave the web platform as visitors have it, and remove the rest of the browser.
var switches = []string{
	"headless", "enable-automation", "no-startup-window", "no-first-run", "no-default-browser-check", "mute-audio",
	// No traffic but the page's own.
	"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "disable-domain-reliability",
	"disable-client-side-phishing-detection", "disable-breakpad", "disable-crash-reporter", "no-pings", "metrics-recording-only",
	// Pages that run side by side keep their timers.
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	// An observer sees a transform only in the page's own frames. Drawn apart from those, the
	// animation would show to it by chance, or only while the clock asks for frames.
	"disable-threaded-animation",
	// Start-up work that no check needs.
	"disable-extensions", "disable-component-extensions-with-background-pages", "disable-default-apps", "disable-gpu",
	"disable-field-trial-config", "use-mock-keychain",
	// /dev/shm is too small in many containers.
	"disable-dev-shm-usage",
	// On Windows, Edge would start itself again and lose the pipe.
	"edge-skip-compat-layer-relaunch",
}

var disabledFeatures = []string{
	// Renderers that Chrome starts for its own interface, or keeps in reserve, with every window.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton",
	"PreloadTopChromeWebUI", "SpareRendererForSitePerProcess", "RenderDocument", "BackForwardCache", "ProactivelySwapBrowsingInstance",
	// Parts of the window that every visit would build and lay out.
	"LensOverlay", "SideBySide", "VerticalTabs", "ContextualTasks", "Glic", "GlobalMediaControls", "AiModeOmniboxEntryPoint",
	// Each visit's context would compile a long list of patterns for it, and contexts share no cache anyway.
	"CacheSharingForPervasiveResources",
	// Services that call home.
	"MediaRouter", "OptimizationHints", "Translate", "AutofillServerCommunication", "NetworkTimeServiceQuerying",
	// On macOS a killed Chrome would leave a clone of its whole bundle.
	"MacAppCodeSignClone",
	// As with noSpeculation.
	"Prerender2",
	// Chrome must ask for the URL that it is given.
	"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
}

// noSpeculation lets no prefetch of a page's speculation rules leave its queue, which the page cannot
// see. Each would ask for another page as an agent, and Chrome lets nobody pause or change it.
const noSpeculation = "PrefetchSchedulerTesting:kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0"

func enabledFeatures() string {
	if runtime.GOOS == "linux" {
		// Here the network service has no sandbox to lose, and its own process costs a tenth of a check.
		return noSpeculation + ",NetworkServiceInProcess2"
	}
	return noSpeculation
}

// Sandboxed reports whether Chrome keeps its sandbox. As root it refuses to start with one.
func (o Options) Sandboxed() bool { return !o.NoSandbox && os.Geteuid() != 0 }

func flags(options Options, folders folders) []chromedp.ExecAllocatorOption {
	all := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(options.Path),
		chromedp.UserDataDir(filepath.Join(folders.root, "profile")),
		chromedp.Env(folders.environment()...),
		chromedp.Flag("no-sandbox", !options.Sandboxed()),
		chromedp.Flag("ignore-certificate-errors", options.Insecure),
		chromedp.Flag("password-store", "basic"),
		// The headless shell would name no language, and full Chrome the machine's.
		chromedp.Flag("accept-lang", languages),
		// No switch stops all of Chrome's calls to Google. So the browser itself gets a proxy that
		// does not exist, and only the contexts of visits get a route.
		chromedp.ProxyServer("http://" + nowhere),
		chromedp.Flag("host-resolver-rules", "MAP "+nowhere+" ~NOTFOUND"),
		chromedp.Flag("enable-features", enabledFeatures()),
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
	}
	for _, name := range switches {
		all = append(all, chromedp.Flag(name, true))
	}
	return all
}

// route gives a visit's browser context the way out that the HTTP client takes.
func route(proxy probe.Proxy) chromedp.CreateBrowserContextOption {
	return func(context *target.CreateBrowserContextParams) {
		context.ProxyServer, context.ProxyBypassList = proxyServers(proxy), bypassList(proxy.Bypass)
	}
}

func proxyServers(proxy probe.Proxy) string {
	spell := func(server *url.URL) string {
		if server == nil {
			return "direct://"
		}
		return strings.TrimSuffix(server.Scheme, "h") + "://" + server.Host
	}
	return "http=" + spell(proxy.HTTP) + ";https=" + spell(proxy.HTTPS)
}

// bypassList turns NO_PROXY into Chrome's syntax, in which a name does not cover its subdomains.
func bypassList(items []string) string {
	var rules []string
	for _, item := range items {
		address, addressErr := netip.ParseAddr(item)
		_, withPortErr := netip.ParseAddrPort(item)
		switch {
		case addressErr == nil && address.Is6():
			rules = append(rules, "["+item+"]")
		case addressErr == nil || withPortErr == nil || strings.ContainsAny(item, "/*"):
			rules = append(rules, item)
		case strings.HasPrefix(item, "."):
			rules = append(rules, "*"+item)
		default:
			rules = append(rules, item, "*."+item)
		}
	}
	return strings.Join(rules, ";")
}
