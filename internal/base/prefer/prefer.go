// Package prefer chooses among candidates by signs that are not always there.
package prefer

import "slices"

// Best narrows the candidates by each sign in turn. A sign that none of them has is passed over.
func Best[T any](candidates []T, signs ...func(T) bool) []T {
	best := slices.Clone(candidates)
	for _, has := range signs {
		if slices.ContainsFunc(best, has) {
			best = slices.DeleteFunc(best, func(candidate T) bool { return !has(candidate) })
		}
	}
	return best
}
