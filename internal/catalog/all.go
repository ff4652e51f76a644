package catalog

import "slices"

// All returns the frameworks, by layer and then by name.
func All() []Framework { return slices.Clone(frameworks) }
