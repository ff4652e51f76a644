package manifest

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestPythonDependencies(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"requirements/base.txt", "-r a.txt\n# flask\nDjango_CMS[x]>=5  # why\n./w/botscent-1.1.0-py3-none-any.whl\ngit+https://a.example/b#egg=c", "botscent c django-cms"},
		{"pyproject.toml", "[project]\nname = 'a'\ndependencies = ['FastAPI[standard]']\n[tool.poetry.group.web.dependencies]\nflask = '*'", "fastapi flask"},
		{"setup.py", "REQUIRES = ['Flask>=3']\nsetup(name='django', install_requires=REQUIRES + [\n  'botscent',\n], keywords=['fastapi'])", "botscent flask"},
		{"setup.cfg", "[options]\ninstall_requires =\n  Flask\n# no\n\tbotscent>=1\npackages =\n  django\n", "botscent flask"},
	} {
		found, err := Parse(c.file, c.text)
		if got := strings.Join(slices.Sorted(maps.Keys(found.Dependencies)), " "); got != c.want || err != nil || !IsPython(c.file) {
			t.Errorf("%s: got %q, %v; want %q", c.file, got, err, c.want)
		}
	}
	if IsPython("shop/setup.py") {
		t.Error("an application's module was taken for a manifest")
	}
}
