package sitelist

import (
	"errors"
	"io"
)

// Load reads the list at path, or from stdin when path is "-".
func Load(path string, stdin io.Reader) ([]Site, error) {
	return nil, errors.ErrUnsupported
}
