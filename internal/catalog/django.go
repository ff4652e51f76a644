package catalog

import "botscent/projectscan"

const django = "Django"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: django, Python: []string{"django"}, Serves: true},
	Layer:     Server,
	Server:    `add "botscent.django.BotscentMiddleware" to MIDDLEWARE`,
	Entries:   []Entry{{Name: "botscent.django", TurnOn: "set BOTSCENT_TRANSPORT = True in the settings"}},
})
