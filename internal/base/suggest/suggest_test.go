package suggest

import "testing"

func TestNextStep(t *testing.T) {
	choices := []string{"check", "server-half", "url", "doctor"}
	for typed, want := range map[string]string{
		"chekc":      "did you mean check?",
		"CHECK":      "did you mean check?",
		"sever-half": "did you mean server-half?",
		"server":     "did you mean server-half?",
		"ulr":        "did you mean url?",
		"x":          "choose from check, server-half, url, doctor",
		"ｐａｕｓｅｄ":     "choose from check, server-half, url, doctor",
		"bananas":    "choose from check, server-half, url, doctor",
	} {
		if got := NextStep(typed, choices); got != want {
			t.Errorf("NextStep(%q) = %q, want %q", typed, got, want)
		}
	}
}
