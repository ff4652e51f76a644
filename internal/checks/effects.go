package checks

import "botscent/report"

// Effect is what a problem means for the site, for a reader who knows nothing of how Botscent works.
type Effect struct {
	Place       report.Place
	Consequence string
	// HarmsPeople says that the site's visitors suffer from it now.
	HarmsPeople bool
}

func effect(place report.Place, consequence string) Effect {
	return Effect{Place: place, Consequence: consequence}
}

// The effects that several problems share.
var (
	peopleMarked = Effect{report.AtHop, "People who visit the page are reported as AI agents.", true}
	guardGone    = Effect{report.InProject, "Pages that the proxy kept private may now be open to everyone.", true}

	noAnswer      = effect(report.AtServer, "The site did not answer from here. Visitors who meet the same fault cannot open the page.")
	noPage        = effect(report.AtServer, "A visitor to this address gets an error in place of the page.")
	otherPage     = effect(report.AtServer, "Visitors get another page than the one that was expected.")
	checkKeptOut  = effect(report.AtHop, "The check was kept from the page, so it cannot say whether the install works. Visitors may be fine.")
	checkCutShort = effect(report.InChecker, "The check could not do its work, so this says nothing about the site.")

	verdictDropped = effect(report.AtServer, "The page discards the server's verdict, so it misses agents that only the server can recognise. People are not affected.")
	verdictLost    = effect(report.AtHop, "The server's verdict never reaches the page, which misses agents that only the server can recognise. People are not affected.")
	serverUnseen   = effect(report.AtServer, "It is not known whether the server recognises agents. People are not affected.")
	serverIdle     = effect(report.InProject, "The server does not look at these requests, so agents that run no scripts go unnoticed. People are not affected.")
	leakPossible   = effect(report.AtHop, "A cache may keep an agent's copy of the page. People who got that copy would be reported as AI agents.")
	leakUntested   = effect(report.AtHop, "It is not known whether a cache can give people an agent's copy of the page.")

	pageHalfIdle   = effect(report.InPage, "Agents that drive a browser go unnoticed on this page. People are not affected.")
	pageHalfUnseen = effect(report.InPage, "It is not known whether the page recognises agents that drive a browser.")
	pageHalfWeak   = effect(report.InPage, "The page runs with some of its detection off, so some agents go unnoticed. People are not affected.")
	pageOnItsOwn   = effect(report.InPage, "In this visit the page had only its own detection, without the server's verdict. People are not affected.")

	buildFails    = effect(report.InProject, "The project fails to build or to start, so this version cannot serve visitors.")
	guardUnsure   = effect(report.InProject, "It is not known whether the proxy still does its old job, such as keeping pages private.")
	projectUnread = effect(report.InProject, "Part of the project was not read, so a fault there would not have been seen.")
)
