package projectscan

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is the least release that a dependency can be. The zero value is not known.
type Version struct {
	Major, Minor int
	// Exact says that the minor cannot be a later one.
	Exact bool
}

// ParseVersion reads a version, or a range that keeps to one major.
func ParseVersion(text string) (version Version) {
	parts := strings.Split(strings.TrimLeft(text, "^~=v"), ".")
	major, err := strconv.Atoi(parts[0])
	// The previews of a major are numbered after the one before it.
	if err != nil || strings.ContainsAny(text, " |") || strings.Contains(text, "canary") && !strings.Contains(text, ".0.0-") && major < 16 {
		return Version{}
	}
	if version.Major = major; len(parts) > 1 {
		version.Minor, err = strconv.Atoi(parts[1])
		version.Exact = err == nil && text[0] != '^'
	}
	return version
}

// AtLeast reports whether the version is provably this one or later.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

// Before reports whether the version is provably earlier.
func (v Version) Before(major, minor int) bool {
	return v.Major > 0 && !v.AtLeast(major, minor) && (v.Major < major || v.Exact)
}

func (v Version) String() string {
	if v.Exact {
		return fmt.Sprintf("%d.%d", v.Major, v.Minor)
	}
	return strconv.Itoa(v.Major)
}
