package report

// Count returns how many items count.
func Count[Item any](items []Item, counts func(Item) bool) (total int) {
	for _, item := range items {
		if counts(item) {
			total++
		}
	}
	return total
}

// Groups puts the items with the same key together. The groups are in the order of their first items.
func Groups[Item any, Key comparable](items []Item, keyOf func(Item) Key) (groups [][]Item) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		place, known := places[key]
		if !known {
			place = len(groups)
			places[key], groups = place, append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}
