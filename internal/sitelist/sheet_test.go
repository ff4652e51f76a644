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
		if address := site.URL.String(); site.Name == strings.Split(address, "?")[0] {
			words = append(words, address)
		} else {
			words = append(words, site.Name+"="+address)
		}
	}
	return strings.TrimPrefix(strings.Join(words, "|"), "|")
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
		{"tabs in a .csv", "a.csv", "Name\tURL\nShop, new\tA/\n", "Shop, new=A/"},
		{"the column named URL", "a.csv", "#,Origin,URL\n1,B/,A/\n", "A/"},
		{"a header in another language", "a.csv", "Name;Adresse\nShop;A/\n", "Shop=A/"},
		{"one column", "a.csv", "URL\nA/x,y\n\"B/x,y\"\n", "A/x,y|B/x,y"},
		{"one column in a text file", "a.txt", "Clients\n\nURL\nA/\n", "Clients|A/"},
		{"a plain list named .csv", "a.csv", "# ours\nA/x,y\nB/ # moved\n", "A/x,y|B/"},
		{"a plain list keeps its commas", "a.txt", "A/x,y;z\nB/x,y;z\t# moved\n", "A/x,y;z|B/x,y;z"},
		{"YAML named .csv", "a.csv", "sites:\n  - {name: shop, url: 'A/'}\n", "shop=A/"},
		{"joined exports", "a.csv", "Name,URL\nShop,A/\nName,URL\nBlog,B/\n", "Shop=A/|Blog=B/"},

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
