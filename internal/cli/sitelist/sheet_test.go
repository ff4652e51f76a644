package sitelist

import (
	"strings"
	"testing"
)

func namesAndURLs(file, text string) string {
	list, err := parse([]byte(text), file)
	if err != nil {
		return err.Error()
	}
	words := []string{list.Title}
	for _, site := range list.Sites {
		if site.Paused {
			words = append(words, "paused")
		}
		if address := site.URL.String(); site.Name == strings.Split(address, "?")[0] {
			words = append(words, address)
		} else {
			words = append(words, site.Name+"="+address)
		}
	}
	return strings.TrimPrefix(strings.Join(words, "|"), "|")
}

func TestOtherColumnsOfAddressesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"Name,Staging URL,Live URL\nShop,A/,B/\n":      "2: only column 2 (Staging URL) is checked, and not the addresses in column 3 (Live URL);",
		"Name,Staging,URL\nShop,,A/\nBlog,A/x,B/\n":    "3: only column 3 (URL) is checked, and not the addresses in column 2 (Staging);",
		"Name,Staging,Live\nShop,A/,b.example\n":       "2: only column 2 (Staging) is checked, and not the addresses in column 3 (Live);",
		"Shop,A/\nA/x,B/\n":                            "2: only column 2 is checked, and not the addresses in column 1;",
		"Site,URL,Version\nshop.example,A/,1.2.3\n":    "",
		"Name,URL,Site owner\nShop,A/,ann@b.example\n": "",
		"Name,URL,Link\nShop,A/,A/\n":                  "",
	} {
		list, err := parse([]byte(strings.NewReplacer("A/", "https://a.example/", "B/", "https://b.example/").Replace(text)), "a.csv")
		if got := strings.Join(list.Warnings, "\n"); err != nil || !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestListsSavedFromASpreadsheet(t *testing.T) {
	short := strings.NewReplacer("A/", "https://a.example/", "B/", "https://b.example/")
	for _, c := range []struct{ name, file, text, want string }{
		{"title, header and empty rows", "a.csv", "\uFEFFClients: 2026,,\r\n,,\r\nName,URL,Notes\r\nShop,A/,\r\n,,\r\n\"Blog, old\",B/,\"two\r\nlines\"\r\n", "Clients: 2026|Shop=A/|Blog, old=B/"},
		{"semicolons", "a.CSV", "A/;Shop\nB/;Blog\n", "A/|B/"},
		{"semicolons, and commas in cells", "a.csv", "Name;URL\nShop, new;A/x,y\nBlog;B/\n", "Shop, new=A/x,y|Blog=B/"},
		{"commas, and a semicolon in a URL", "a.csv", "URL,Name\nA/x;v=1,Shop\n", "Shop=A/x;v=1"},
		{"Excel's hint", "a.csv", "sep=;\nA/x,y;Shop\n", "A/x,y"},
		{"tabs in any file", "-", "Sites\t\n\t\nName\tURL\nShop\tA/x,y\n", "Sites|Shop=A/x,y"},
		{"commas on standard input", "-", "Name,URL\nShop,A/\n", "Shop=A/"},
		{"semicolons in a .tsv", "a.tsv", "Name;Live URL\nShop;A/\n", "Shop=A/"},
		{"rows in a code fence", "a.csv", "```csv\nName,URL\nShop,A/\n```\n", "Shop=A/"},
		{"YAML in a code fence", "a.yaml", "```yaml\nsites:\n  - A/\n```\n", "A/"},
		{"tabs in a .csv", "a.csv", "Name\tURL\nShop, new\tA/\n", "Shop, new=A/"},
		{"the column named URL", "a.csv", "#,Origin,URL\n1,B/,A/\n", "A/"},
		{"a header in another language", "a.csv", "Name;Adresse\nShop;A/\n", "Shop=A/"},
		{"one column", "a.csv", "URL\nA/x,y\n\"B/x,y\"\n", "A/x,y|B/x,y"},
		{"one column in a text file", "a.txt", "Clients\n\nURL\nA/\n", "Clients|A/"},
		{"a plain list named .csv", "a.csv", "# ours\nA/x,y\nB/ # moved\n", "A/x,y|B/"},
		{"a plain list keeps its commas", "a.txt", "A/x,y;z\nB/x,y;z\t# moved\n", "A/x,y;z|B/x,y;z"},
		{"YAML named .csv", "a.csv", "sites:\n  - {name: shop, url: 'A/'}\n", "shop=A/"},
		{"joined exports", "a.csv", "Name,URL\nShop,A/\nName,URL\nBlog,B/\n", "Shop=A/|Blog=B/"},
		{"a name that starts with #", "a.csv", "Name,URL\n#1 Plumbing,A/\nBlog,B/\n", "#1 Plumbing=A/|Blog=B/"},
		{"the same with tabs", "a.txt", "Name\tURL\nBlog\tB/\n#1 Plumbing\tA/\n", "Blog=B/|#1 Plumbing=A/"},
		{"the same without a header", "a.csv", "#1;A/\nBlog;B/\n", "A/|B/"},
		{"every row starts with #", "a.csv", "No,Name,URL\n#1,Shop,A/\n#2,Blog,B/\n", "Shop=A/|Blog=B/"},
		{"comments among rows", "a.csv", "#from,B/\nName,URL\n# ours, mostly\n#see B/\nShop,A/\n", "Shop=A/"},
		{"a comment where the URL is first", "a.csv", "URL,Origin\n#B/,B/\nA/,B/\n", "A/"},
		{"a comment in a plain list with tabs", "a.txt", "#old\tB/\nA/\t\n", "A/"},
		{"a row that is commented out", "a.csv", "Name,URL\n# Blog,B/\nShop,A/\n", "paused|# Blog=B/|Shop=A/"},
		{"a row with # and no scheme", "a.csv", "Name,URL\nShop,A/\n#Blog,b.example/\n", "Shop=A/|paused|#Blog=B/"},
		{"a row with # whose name is taken", "a.csv", "No,Name,URL\n#1,Shop,B/\n2,Shop,A/\n", "paused|#1 (line 2)=B/|Shop=A/"},

		{"a first site without a scheme", "a.csv", "Name,URL\nShop,a.example\nBlog,B/\n", "2: the URL has no scheme: did you mean https://a.example"},
		{"no site has a scheme", "a.csv", "Name,URL\nShop,a.example\n", "2: the URL has no scheme: did you mean https://a.example"},
		{"a row without a URL", "a.csv", "Name,URL\nShop,A/\nBlog,\n", "3: the row has no URL in column 2"},
		{"two URLs on a line", "a.txt", "A/\tB/\n", "1: the row has several URLs"},
		{"either separator", "a.csv", "A/x,y;z\nB/x,y;z\n", "1: the rows can be split at commas or at semicolons"},
		{"an open quote", "a.csv", "URL,Notes\nA/,\"open\nB/,\n", "2: a quote opens here"},
		{"UTF-16 without a mark", "a.csv", "h\x00t\x00t\x00p\x00", "1: the line has NUL bytes, as UTF-16"},
	} {
		got, want := namesAndURLs(c.file, short.Replace(c.text)), short.Replace(c.want)
		if isMistake := strings.Contains(want[:3], ":"); got != want && (!isMistake || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func TestASeparatorInAPlainListIsNamed(t *testing.T) {
	for second, warns := range map[string]bool{
		"https://b.example/,":                       true,
		"https://b.example/;https://c.example/":     true,
		"https://b.example/x,y":                     false,
		"https://b.example/?to=a,https://c.example": false,
	} {
		list, err := parse([]byte("https://a.example/\n"+second), "a.txt")
		if got := strings.Join(list.Warnings, ""); err != nil || len(list.Sites) != 2 || strings.HasPrefix(got, "2: a comma") != warns {
			t.Errorf("%s: got %q and %v", second, got, err)
		}
	}
}
