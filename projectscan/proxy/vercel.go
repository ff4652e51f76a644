package proxy

import "botscent/projectscan/internal/modules"

// DefaultShape returns the shape of a middleware's default export, which is the one that Vercel runs.
func DefaultShape(graph *modules.Graph, file string) (Shape, bool) {
	if file == "" {
		return Shape{}, false
	}
	h, err := readHandler(graph, file, true)
	if err != nil || h.export == nil || h.name != "default" {
		return Shape{}, false
	}
	return shapeOf(h), true
}
