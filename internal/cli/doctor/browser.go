package doctor

import (
	"context"
	"strings"

	"botscent/browser"
	"botscent/internal/cli/samplesite"
)

const installBrowser = "Install Chrome or Chromium (Debian: apt install chromium-headless-shell), or name one with --chrome or CHROME_PATH."

// browserRows starts the browser for real, since a file that exists can still lack a library or a sandbox.
func browserRows(ctx context.Context, machine Machine) []Row {
	found := machine.Browser
	if found.Path == "" {
		return []Row{
			row("browser", Warn, "%s", strings.TrimSuffix("none found, so the checks of the page half are skipped; "+found.Warning, "; ")).recommend(installBrowser),
			row("sandbox", OK, "not needed without a browser"),
		}
	}
	options := browser.Options{Path: found.Path, NoSandbox: machine.NoSandbox, StartTimeout: machine.Timeout}
	page := visitSample(ctx, options, machine)
	return []Row{browserRow(found, page), sandboxRow(options, page)}
}

func visitSample(ctx context.Context, options browser.Options, machine Machine) browser.Page {
	address, stop, err := samplesite.Serve(samplesite.Healthy())
	if err != nil {
		return browser.Page{Trouble: &browser.Trouble{Kind: browser.NavigationFailed, Reason: err.Error()}}
	}
	defer stop()
	chrome := browser.New(options)
	defer chrome.Close()
	visit := chrome.Prepare(ctx, browser.Visit{URL: address, Timeout: machine.Timeout})
	defer visit.Close()
	return visit.Read(ctx)
}

func browserRow(found browser.Found, page browser.Page) Row {
	which := found.Path + " (" + string(found.Source) + ")"
	switch {
	case page.Trouble != nil && page.Browser == "":
		step := "Repair or reinstall that browser, or name another with --chrome or CHROME_PATH."
		if page.Trouble.Kind == browser.NoSandbox || page.Trouble.Kind == browser.NoTempFolder {
			step = "" // that row has the step
		}
		return row("browser", Error, "%s did not start: %s", which, page.Trouble.Reason).recommend(step)
	case !page.Instance.Started():
		return row("browser", Error, "%s at %s started, but did not run the sample site", page.Browser, which).
			recommend("Check that the browser may open loopback addresses and has enough memory, or name another with --chrome.")
	case found.Warning != "":
		return row("browser", Warn, "%s at %s ran the sample site; %s", page.Browser, which, found.Warning).recommend("Correct or unset CHROME_PATH.")
	case !found.IsShell():
		return row("browser", OK, "%s at %s ran the sample site", page.Browser, which).
			recommend("For checks in under half the time, use Chrome's headless shell (Debian: apt install chromium-headless-shell).")
	default:
		return row("browser", OK, "%s at %s ran the sample site", page.Browser, which)
	}
}

func sandboxRow(options browser.Options, page browser.Page) Row {
	switch {
	case page.Trouble != nil && page.Trouble.Kind == browser.NoSandbox:
		return row("sandbox", Error, "this system does not let Chrome set up its sandbox").
			recommend("Use the system's own Chrome package, or add --no-sandbox for sites that you trust.")
	case options.NoSandbox:
		return row("sandbox", Warn, "off, because of --no-sandbox").recommend("Check only sites that you trust, or leave --no-sandbox out.")
	case !options.Sandboxed():
		return row("sandbox", Warn, "off, because Chrome has none as root").recommend("Check only sites that you trust, or run as another user.")
	case page.Browser == "":
		return row("sandbox", Warn, "not tested, since the browser did not start")
	default:
		return row("sandbox", OK, "on")
	}
}
