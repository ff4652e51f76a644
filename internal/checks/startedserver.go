package checks

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"botscent/internal/run/devserver"
	"botscent/report"
)

// StartedServer is what a run knows of the server that it started. Its output is no part of that, so no result can hold it.
type StartedServer struct {
	// URL is the checked page at that server, and nil if the run started none.
	URL  *url.URL
	Wait time.Duration
	// Failure is nil for a server that answered.
	Failure *devserver.Failure
	// NamedCheck says that the library logged the check's request for the page, and a verdict that names the check.
	NamedCheck bool
}

var serverDidNotStart = fault(report.Reachable, "server-did-not-start",
	effect(report.InProject, "The project's server did not start here, so nothing of the site was checked."),
	"The command of --dev or --start ended, or gave no answer in time.",
	"Mend what the server's last lines, on stderr, complain of. If the project starts in another way, give that command to --start.")

func didNotStart(server StartedServer) report.Finding {
	const slow = "If it is only slow, give it a longer --wait. Its last lines are on stderr."
	switch failure := server.Failure; {
	case failure.Reason != "":
		return withDetail(serverDidNotStart.because("This machine could not run the command.").
			fixedBy("Mend what the detail names; botscent doctor tests the temporary folder.").seen("the server's command was not run"), failure.Reason)
	case failure.Ended && failure.ExitCode == 0:
		return serverDidNotStart.because("The command succeeded, and left no server running.").
			fixedBy("Give --start a command that ends by serving the site, such as 'npm run build && npm start'.").seen("the server's command ended before the site answered")
	case failure.Ended:
		return serverDidNotStart.because("The build or the server failed.").seen("the server's command ended with exit code %d before the site answered", failure.ExitCode)
	case len(failure.Ports) == 0:
		return serverDidNotStart.because("None of the command's processes listens on this machine's loopback address.").
			fixedBy("%s If another program holds its port, as for a container, give the URL.", slow).seen("the server gave no answer within %s", server.Wait)
	default:
		ports := make([]string, len(failure.Ports))
		for i, port := range failure.Ports {
			ports[i] = strconv.Itoa(int(port))
		}
		return serverDidNotStart.because("The server listens on port %s, and the page did not come.", strings.Join(ports, " and ")).
			fixedBy("If the URL names another port, correct it or give only the path. %s", slow).seen("the server gave no answer within %s", server.Wait)
	}
}

// withServerLog judges a page without an entry by the log too. Silence proves nothing, since a log can be lost on its way.
func (f facts) withServerLog(withoutEntry report.Finding) report.Finding {
	isOnlyUnseen := withoutEntry.Code == transportOff.Code || withoutEntry.Code == noEntry.Code
	switch {
	case withoutEntry.Outcome == report.Fail:
	case f.Server.NamedCheck:
		return pass("the server's log shows the check's request, and a verdict that names botscent-check")
	case f.Server.URL != nil && isOnlyUnseen:
		withoutEntry.Observed += ", and no verdict for this page in the server's log"
		withoutEntry.Cause += " The log is silent if the adapter does not run for this page, needs the option debug: true, or is not passed BOTSCENT_DEBUG or PYTHONPATH by what starts it."
	case withoutEntry.Code == transportOff.Code:
		withoutEntry.Fix.Text += " With it off, botscent check --dev proves the server half from the server's log."
	}
	return withoutEntry
}
