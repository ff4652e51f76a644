package sitelist

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"botscent/internal/cli/options"
)

const released = "../../../testdata/released"

func loadText(text string) ([]Site, error) {
	list, err := Load("-", strings.NewReader(text))
	return list.Sites, err
}

func describe(t *testing.T, sites []Site, err error) []string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	show := func(u *url.URL) string {
		if u == nil {
			return "-"
		}
		return strings.Replace(u.String(), "xn--caf-dma", "caf%C3%A9", 1) // the same host
	}
	var lines []string
	for _, s := range sites {
		lines = append(lines, fmt.Sprintf("%d %s %s %s %q %v deep=%t browser=%t paused=%t %v",
			s.Line, s.Name, show(s.URL), show(s.Origin), filepath.ToSlash(s.Project), s.HeaderEnv, s.Depth == options.DeepAlways, !s.NoBrowser, s.Paused, s.Require))
	}
	return lines
}

func TestStoredListsStillOpen(t *testing.T) {
	const (
		inherited = "[{x-team TEAM_KEY} {x-vercel-protection-bypass BYPASS}]"
		merged    = "[{x-team TEAM_KEY} {X-Vercel-Protection-Bypass SHOP_BYPASS} {Authorization SHOP_AUTH}]"
	)
	for file, want := range map[string][]string{
		"sites.yaml": {
			`6 shop https://shop.example/ https://origin.shop.example/ "../../../testdata/released/apps/shop" ` + merged + ` deep=true browser=true paused=false [page-script]`,
			`13 api https://api.example/ - "" ` + inherited + ` deep=false browser=false paused=false [server-half]`,
			`14 old https://old.example/ - "" ` + inherited + ` deep=false browser=true paused=true [page-script]`,
			`15 café https://caf%C3%A9.example/menu - "../../../testdata/released/apps/shop" ` + merged + ` deep=false browser=true paused=false []`,
			`22 https://blog.example/posts https://blog.example/posts?draft=1 - "" ` + inherited + ` deep=false browser=true paused=false [page-script]`,
		},
		"sites.txt": {
			`2 https://shop.example/ https://shop.example/ - "" [] deep=false browser=true paused=false []`,
			`3 https://shop.example/cart https://shop.example/cart?coupon=spring - "" [] deep=false browser=true paused=false []`,
			`5 http://localhost:3000/ http://localhost:3000/#top - "" [] deep=false browser=true paused=false []`,
		},
	} {
		list, err := Load(filepath.Join(released, file), nil)
		if got := describe(t, list.Sites, err); !slices.Equal(got, want) {
			t.Errorf("%s:\n%s\nwant:\n%s", file, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func TestSavedFilesReadLikeCleanOnes(t *testing.T) {
	savings := map[string]func(string) string{
		"mark and CRLF":    func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"trailing blanks":  func(s string) string { return strings.ReplaceAll(s, "\n", " \t\u00a0\n") },
		"all indented":     func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") },
		"no-break spaces":  func(s string) string { return strings.ReplaceAll(s, " ", "\u00a0") },
		"split accent":     func(s string) string { return strings.ReplaceAll(s, "name: caf\u00e9", "name: cafe\u0301") },
		"no last line end": strings.TrimSpace,
		"Latin-1 comment":  func(s string) string { return s + "\t# caf\xe9\n" },
		"UTF-16": func(s string) string {
			var data []byte
			for _, unit := range utf16.Encode([]rune("\uFEFF" + s)) {
				data = append(data, byte(unit), byte(unit>>8))
			}
			return string(data)
		},
	}
	for _, file := range []string{"sites.yaml", "sites.txt"} {
		clean, err := os.ReadFile(filepath.Join(released, file))
		if err != nil {
			t.Fatal(err)
		}
		sites, err := loadText(string(clean))
		want := describe(t, sites, err)
		for name, save := range savings {
			t.Run(file+"/"+name, func(t *testing.T) {
				sites, err := loadText(save(string(clean)))
				if got := describe(t, sites, err); !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	for text, want := range map[string]string{
		`{"sites":[{"name":"json","url":"https://a.example/"}]}`:                   "json",
		"---\nsites: [{name: 007, url: 'https://a.example/'}]\n---\n":              "007",
		"sites: # ours\n- {name: late, url: 'https://a.example/'}\ndefaults:\n":    "late",
		"sites:\n- {name: \"a\\e[31m\\u202Eb\\nc\", url: 'https://a.example/'}\n":  "a[31mb c",
		"sites:\n- {name: " + strings.Repeat("n", 300) + ", url: 'http://a.b/'}\n": strings.Repeat("n", maxName-1) + "…",
	} {
		if sites, err := loadText(text); err != nil || len(sites) != 1 || sites[0].Name != want {
			t.Errorf("%q: got %v, %v; want one site named %q", text, sites, err, want)
		}
	}
}

func TestAnyTextGivesSitesOrALine(t *testing.T) {
	pieces := []string{
		"sites:", "defaults:", "\n", "\n  ", "\n    ", "- ", "url: ", "name: ", "header_env: ", "require: ", "<<: ", "&a ", "*a", "{", "}", "[", "]",
		",", "https://a.example/", "'", "#", "---", "\t", "\x00", "\xff", "\u2028", "!!int ", "? ", "x", " ",
	}
	rapid.Check(t, func(t *rapid.T) {
		sites, err := loadText(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		if err == nil {
			if len(sites) == 0 || sites[0].URL == nil || sites[0].Name == "" {
				t.Fatalf("accepted as %v", sites)
			}
			return
		}
		var line int
		if _, scanErr := fmt.Sscanf(err.Error(), "stdin:%d:", &line); scanErr != nil || line < 1 {
			t.Fatalf("no line in %q", err)
		}
	})
}

func TestNoBreakSpaceInTheFirstLineIsStillYAML(t *testing.T) {
	if sites, err := loadText("title:\u00a0Ours\nsites: [https://a.example/]\n"); err != nil || len(sites) != 1 {
		t.Errorf("got %v, %v", sites, err)
	}
}
