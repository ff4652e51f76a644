package textfile

import "testing"

func TestSpliced(t *testing.T) {
	for _, c := range []struct {
		name    string
		splices []Splice
		want    string
		ok      bool
	}{
		{"out of order", []Splice{{3, 4, "D"}, {0, 1, ""}}, "bcD", true},
		{"insertions at one place", []Splice{Insert(2, "1"), Insert(2, "2")}, "ab12cd", true},
		{"overlapping", []Splice{{0, 2, "x"}, {1, 3, "y"}}, "", false},
	} {
		if got, ok := Spliced("abcd", c.splices); got != c.want || ok != c.ok {
			t.Errorf("%s: got %q, %t; want %q, %t", c.name, got, ok, c.want, c.ok)
		}
	}
}
