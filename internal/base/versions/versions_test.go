package versions

import "testing"

func TestWhatARangeProves(t *testing.T) {
	// Each is held against 15.3. latest is set where the range is provably earlier.
	for text, want := range map[string]struct {
		atLeast bool
		latest  string
	}{
		"15.3.0": {true, ""}, "^15.3.1": {true, ""}, "16": {true, ""}, ">= 16": {true, ""}, "15.4 - 16": {true, ""}, "16.0.0-rc.1": {true, ""},
		"15.2.9": {false, "15.2"}, "~15.2.4": {false, "15.2"}, "v14.2": {false, "14.2"}, "^14.1.0": {false, "14"}, "13.x || 14.x": {false, "14"}, "<15": {false, "14"},
		"^15.0.0": {}, "15": {}, ">=14 <17": {}, "14 || 16": {}, ">=16 <14": {},
		"": {}, "*": {}, "latest": {}, "workspace:^": {}, "npm:other@15.2.0": {},
	} {
		allowed, latest := Parse(text), ""
		if allowed.Before(15, 3) {
			latest = allowed.Latest()
		}
		if allowed.AtLeast(15, 3) != want.atLeast || latest != want.latest {
			t.Errorf("%q: got %t and %q", text, allowed.AtLeast(15, 3), latest)
		}
	}
}
