package projectscan

import "fmt"

// OpenFault is why a project cannot be opened.
type OpenFault int

// The faults.
const (
	// BadFolder means that the folder is missing, is a file, or may not be read.
	BadFolder OpenFault = iota
	// BaseWithoutRepository means that a base was named, and the project is not in a git repository.
	BaseWithoutRepository
	UnknownBase
	// BaseBeyondShallowClone means that the base is unknown to a clone that has only part of its history.
	BaseBeyondShallowClone
)

// OpenError is the error of Open. It says what is wrong; the caller knows how the user can change it.
type OpenError struct {
	Fault OpenFault
	// Subject is the folder or the revision.
	Subject string
	// Err is the reason for a BadFolder.
	Err error
}

func (e *OpenError) Error() string {
	switch e.Fault {
	case BaseWithoutRepository:
		return fmt.Sprintf("the base %s: the project is not in a git repository", e.Subject)
	case UnknownBase:
		return fmt.Sprintf("the base %s: the repository has no such revision", e.Subject)
	case BaseBeyondShallowClone:
		return fmt.Sprintf("the base %s: this shallow clone has no such revision", e.Subject)
	default:
		return fmt.Sprintf("the project folder %s: %v", e.Subject, e.Err)
	}
}
