//go:build unix

package shell

import "testing"

func TestJoinQuotesWhatTheShellWouldChange(t *testing.T) {
	got := Join("my app/manage.py", "a:create()", "it's", "src/app.py", "HEAD~1:@a/b.ts", "~old", "")
	if want := `'my app/manage.py' 'a:create()' 'it'\''s' src/app.py HEAD~1:@a/b.ts '~old' ''`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
