package proxy

import (
	"context"
	"errors"
	"slices"

	"botscent/internal/base/limit"
	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

// compareWithBase sets the finding's state from history. If the base had several
// files that could be the proxy, the worst that can be said of any of them holds.
func (j *judge) compareWithBase(finding *Finding, h *handler) {
	old, err := j.oldHandlers()
	switch {
	case err != nil:
		finding.State, finding.Reason = unreadState(err), err.Error()
		return
	case j.Base == nil:
		finding.State = NotCompared
		return
	}
	for _, was := range old {
		if !j.precedes(was, h) {
			continue
		}
		if state := compare(h, was); severity(state) > severity(finding.State) {
			finding.State, finding.Old, finding.Lost, finding.Gained = state, j.describeFor(was), nil, nil
			if was.own != nil && h.own != nil && was.entryRun() == "" {
				finding.Lost, finding.Gained = matcherChange(h.module, was.module)
			}
		}
	}
}

// unreadState tells a fault in an old file's text from one in the repository.
func unreadState(err error) State {
	if _, isSyntax := errors.AsType[*script.SyntaxError](err); isSyntax || limit.Is(err) {
		return BaseUnparsed
	}
	return HistoryUnread
}

// precedes reports whether h has taken the place of was.
func (j *judge) precedes(was, h *handler) bool {
	if was.module.Path == h.module.Path {
		return true
	}
	if was.export == nil {
		return false
	}
	kept := slices.IndexFunc(j.current, func(other *handler) bool {
		return other.module.Path == was.module.Path && other.export != nil
	})
	return kept < 0 || h.own != nil && h.own.Module == j.current[kept].module
}

func severity(state State) int {
	return slices.Index([]State{New, Unchanged, Wrapped, StillWraps, Composed, WrapsOther, Replaced}, state)
}

func compare(h, was *handler) State {
	switch {
	case was.export == nil:
		return compareWithNoHandler(h, was)
	case h.export == nil:
		return Composed
	case h.own == nil && was.own == nil:
		return Unchanged
	case h.own == nil:
		return Replaced
	}
	same := h.runsSameCode(was)
	switch {
	case same && (h.wrappedBy == "" || was.wrappedBy != ""):
		return Unchanged
	case h.wrappedBy != "" && (same || was.own == nil):
		return Wrapped
	case was.entryRun() != "" && !isHollow(*h.own):
		// Everyday work on a proxy that has had Botscent for long is no part of an install.
		return StillWraps
	case h.wrappedBy == "":
		return Composed
	}
	return WrapsOther
}

// compareWithNoHandler covers a file whose old code ran, if at all, in a way that the scan does not know.
func compareWithNoHandler(h, was *handler) State {
	switch {
	case !was.module.HasCode():
		return New
	case h.own == nil && !h.module.HasCode():
		return Replaced
	case h.wrappedBy != "" && h.own != nil:
		return WrapsOther
	}
	return Composed
}

// Wraps reports whether file runs in now the handler that it ran in before, with the same config, inside one wrap.
func Wraps(ctx context.Context, now, before files.Tree, file string, preferDefault bool) bool {
	h, err := readHandler(modules.NewGraph(ctx, now, nil), file, preferDefault)
	if err != nil || h.export == nil {
		return false
	}
	was, err := readHandler(modules.NewGraph(ctx, before, nil), file, preferDefault)
	if err != nil || was.export == nil || was.export.Assumed {
		return false
	}
	config := func(of *handler) string {
		if expr := of.module.ExportedConst("config"); expr != nil {
			return script.Code(expr)
		}
		return ""
	}
	return h.wraps == 1 && h.name == was.name && !h.misnamed && h.runsSameCode(was) && config(h) == config(was) &&
		h.entryCalled() == ""
}
