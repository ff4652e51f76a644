package prefer

import (
	"slices"
	"testing"
)

func TestBestTakesTheSignsInOrder(t *testing.T) {
	multipleOf := func(factor int) func(int) bool { return func(n int) bool { return n%factor == 0 } }
	candidates := []int{3, 4, 6, 7, 12}
	if got := Best(candidates, multipleOf(2), multipleOf(7), multipleOf(3)); !slices.Equal(got, []int{6, 12}) {
		t.Errorf("got %v", got)
	}
	if !slices.Equal(candidates, []int{3, 4, 6, 7, 12}) {
		t.Errorf("the candidates became %v", candidates)
	}
}
