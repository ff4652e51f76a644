package sitelist

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const oneSite = "sites:\n  - name: a\n    url: https://a.example/\n"

func wantMistake(t *testing.T, err error, line int, words string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("stdin:%d: ", line)) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want line %d and %q", err, line, words)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		words string
	}{
		{"", 1, "no sites"},
		{"# nothing yet\n", 1, "no sites"},
		{"defaults: {deep: true}\nsites: []\n", 2, "no sites"},
		{"site:\n  - url: https://a.example/\n", 1, `unknown key "site"; did you mean sites?`},
		{oneSite + "  - name: b\n    ulr: https://b.example/\n", 5, `unknown key "ulr"; did you mean url?`},
		{oneSite + "    password: x\n", 4, `unknown key "password"; choose from name, url`},
		{oneSite + "    url: https://b.example/\n", 4, `duplicate key "url", first set on line 3`},
		{oneSite + "  - url: https://b.example/\n    name: \"a\\u200b\"\n", 5, `duplicate name "a", first used on line 2`},
		{oneSite + "  - name: b\n", 4, "no url"},
		{oneSite + "  - {name: \"\\e\", url: 'https://b.example/'}\n", 4, "no visible character"},
		{oneSite + "    origin: origin.example\n", 4, "did you mean https://origin.example"},
		{oneSite + "    require:\n      - csp\n      - page-scrpit\n", 6, "did you mean page-script?"},
		{oneSite + "    require: csp\n", 4, "must be a list"},
		{oneSite + "    deep: 2\n", 4, "true or false"},
		{oneSite + "    status: pause\n", 4, "did you mean paused?"},
		{oneSite + "    project: [a]\n", 4, "one piece of text"},
		{oneSite + "    project: caf\xe9\n", 4, "UTF-8"},
		{oneSite + "    project: a\x01\n", 4, "control character"},
		{oneSite + "    header_env: [A]\n", 4, "keys and values"},
		{oneSite + "    header_env: {a b: A}\n", 4, "name is not valid"},
		{oneSite + "    header_env: {host: A}\n", 4, "sets Host itself"},
		{oneSite + "    header_env: {user-agent: A}\n", 4, "User-Agent"},
		{oneSite + "    header_env: {a: $A}\n", 4, "without $"},
		{oneSite + "    header_env: {a: }\n", 4, "name of a variable"},
		{oneSite + "    header_env:\n      a: A\n      A: B\n", 6, "duplicate header"},
		{oneSite + "defaults:\n  url: https://b.example/\n", 5, "cannot be a default"},
		{oneSite + "---\n" + oneSite, 4, "second YAML document"},
		{oneSite + "\tdeep: true\n", 4, "tab"},
		{oneSite + "    project: 'open\n\n\n", 4, "not valid YAML"},
		{oneSite + "    <<: *missing\n", 4, "alias"},
		{oneSite + "    <<: 3\n", 4, "only mappings"},
		{"sites:\n  - &loop\n    <<: *loop\n", 3, "loop"},
		{"- url: https://a.example/\n", 1, "sites:"},
		{"https://a.example/\n\nftp://b.example/\n", 3, "http://"},
		{"localhost:3000\n", 1, "did you mean http://localhost:3000"},
		{"https://a.example/ https://b.example/\n", 1, "not one URL"},
		{"https://a.example/?p=1\nhttps://a.example/?p=2\n", 2, "without the query"},
		{"https://me:pw@a.example/\n", 1, "header_env"},
		{"https://a.example/" + strings.Repeat("a", maxValue), 1, "longer than"},
	} {
		_, err := loadText(c.text)
		wantMistake(t, err, c.line, c.words)
	}
}

func TestMistakesRepeatNoSecret(t *testing.T) {
	const secret = "s3cr3tS3cr3ts3cr3tS3cr3t"
	for _, pattern := range []string{
		"%s", "eyJ.%s.sig", "%s=https://a.example/", "https://me:%s@a.example/", "https://%s@a.example/", "me:%s@a.example", "a.example/?key=%s",
		"https://a.example:x/?key=%s", "https://a.example/?key=%s\nhttps://a.example/",
		oneSite + "    header_env: {a: %s}", oneSite + "    header_env: {a: Bearer %s}", oneSite + "    header_env: {a=%s}",
		oneSite + "    header_env: {%s: [a]}", oneSite + "    header_env: {a: *%s}", oneSite + "    header_env: %s",
		oneSite + "    %s: 1", oneSite + "    status: %s", oneSite + "    deep: !!bool %s", oneSite + "    require: [%s]",
		"sites: [{url: 'https://a.example/', key=%s}]",
	} {
		if _, err := loadText(fmt.Sprintf(pattern, secret)); err == nil || strings.Contains(err.Error(), secret[:6]) {
			t.Errorf("%q: got %v", pattern, err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("#", len(p))), nil }

func TestLimits(t *testing.T) {
	_, err := Load("-", endless{})
	wantMistake(t, err, 1, "larger than 2 MiB")

	var full strings.Builder
	for i := range maxSites {
		fmt.Fprintf(&full, "https://a.example/%d\n", i)
	}
	if sites, err := loadText(full.String()); len(sites) != maxSites {
		t.Errorf("a full list gave %d sites and %v", len(sites), err)
	}
	_, err = loadText(full.String() + "https://b.example/\n")
	wantMistake(t, err, maxSites+1, "more than 5000 sites")
}

func TestAliasBombIsRefused(t *testing.T) {
	bomb := "&m0 {deep: true}"
	for i := range 20 {
		bomb = fmt.Sprintf("&m%d {<<: [%s%s]}", i+1, bomb, strings.Repeat(fmt.Sprintf(", *m%d", i), 9))
	}
	_, err := loadText("defaults: " + bomb + "\n" + oneSite)
	wantMistake(t, err, 1, "expand too far")
}

func TestUnreadableFiles(t *testing.T) {
	folder := t.TempDir()
	for path, words := range map[string]string{filepath.Join(folder, "sites.yaml"): "no such file", folder: "cannot be read"} {
		if _, err := Load(path, nil); err == nil || !strings.HasPrefix(err.Error(), path+": "+words) {
			t.Errorf("%s: got %v, want %q", path, err, words)
		}
	}
}
