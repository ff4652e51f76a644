package fix

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/internal/catalog"
	"botscent/internal/fix/javascript"
	"botscent/internal/fix/ledger"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

// take makes one step's edit in the draft.
func (d *draft) take(task catalog.Task) error {
	switch step := task.Step.(type) {
	case catalog.Create:
		return d.create(string(step.File), ledger.File{Content: d.styleOf(task.In).NewFile(step.Lines)})
	case catalog.Edit:
		return d.editBytes(string(step.File), step.Change)
	case catalog.EditScript:
		return d.edit(string(step.File), task.In, step.Change)
	case catalog.Depend:
		return nil // the package manager has done it
	case catalog.Refusal:
		return errors.New(step.Reason)
	case catalog.Wrap:
		return d.wrap(step, task.In)
	case catalog.CopyScript:
		return d.copyScript(string(step.File), task.In)
	case catalog.Restore:
		return d.restore(step.Old)
	case catalog.Move:
		return d.move(step, task.In)
	case catalog.Remove:
		return d.put(string(step.File), ledger.File{})
	default:
		return errors.New("only a person can take this step")
	}
}

func (d *draft) create(name string, file ledger.File) error {
	switch existing, err := d.read(name); {
	case err != nil:
		return err
	case existing.Content != nil:
		return fmt.Errorf("%s is there already", name)
	default:
		return d.put(name, file)
	}
}

func (d *draft) editBytes(name string, change func([]byte) ([]byte, error)) error {
	file, err := d.read(name)
	if err != nil {
		return err
	}
	if file.Content == nil {
		return fmt.Errorf("%s is not on the disk", name)
	}
	if file.Content, err = change(file.Content); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	return d.put(name, file)
}

func (d *draft) edit(name string, in projectscan.Package, change func(*javascript.Source) ([]byte, error)) error {
	return d.editBytes(name, func(content []byte) ([]byte, error) {
		source, err := javascript.Open(d.ctx, name, content, d.styleOf(in))
		if err != nil {
			return nil, err
		}
		return change(source)
	})
}

// wrap takes the first way of which the scan proves that it runs the same handler, on the same paths.
func (d *draft) wrap(step catalog.Wrap, in projectscan.Package) error {
	name := string(step.File)
	options, err := d.optionsFor(step)
	if err != nil {
		return err
	}
	role := script.Stem(name)
	before := d.overlay()
	return d.edit(name, in, func(source *javascript.Source) ([]byte, error) {
		ways, err := waysToWrap(source, step, javascript.Wrapping{Entry: step.Entry, Export: step.Export, Role: role, Options: options})
		if err != nil {
			return nil, err
		}
		for _, way := range ways {
			if before.With(projectscan.Changes{name: way}).Wraps(d.ctx, before, in, name) {
				return way, nil
			}
		}
		return nil, errors.New("has a handler of which the scan cannot prove that it runs as before inside one wrap")
	})
}

func waysToWrap(source *javascript.Source, step catalog.Wrap, wrapping javascript.Wrapping) ([][]byte, error) {
	if !step.Wrapped {
		return source.Wrap(wrapping)
	}
	way, err := source.SetOptions(wrapping.Entry, wrapping.Options)
	return [][]byte{way}, err
}

func (d *draft) optionsFor(step catalog.Wrap) (string, error) {
	if step.Options == "" {
		return "", nil
	}
	change, err := d.changeOf(step.OptionsFrom)
	if err != nil {
		return "", err
	}
	var options string
	source, err := javascript.Open(d.ctx, step.OptionsFrom, change.Before.Content, javascript.Style{})
	if err == nil {
		options, err = source.WrapOptions(step.Entry)
	}
	if err != nil {
		return "", fmt.Errorf("%s %w", step.OptionsFrom, err)
	}
	return options, nil
}

func (d *draft) restore(old proxy.Old) error {
	content, missing, err := d.overlay().Recover(d.ctx, old)
	switch {
	case old.Gone:
		return fmt.Errorf("the old proxy leads to %s, which the project no longer has", old.File)
	case err != nil:
		return fmt.Errorf("%s cannot be read from git (%w)", old.Object, err)
	case missing != "":
		return fmt.Errorf("the old %s imports %s, which the project no longer has", old.File, missing)
	default:
		return d.put(old.Here, ledger.File{Content: append([]byte{}, content...)})
	}
}

// move keeps each relative import at its file.
func (d *draft) move(step catalog.Move, in projectscan.Package) error {
	specifiers := d.overlay().RelativeImports(step.From)
	file, err := d.read(step.From)
	if err != nil {
		return err
	}
	if err := errors.Join(d.create(step.To, file), d.put(step.From, ledger.File{})); err != nil || path.Dir(step.From) == path.Dir(step.To) {
		return err
	}
	for _, specifier := range specifiers {
		inside, err := filepath.Rel(path.Dir(step.To), path.Join(path.Dir(step.From), specifier))
		moved := filepath.ToSlash(inside)
		if !strings.HasPrefix(moved+"/", "../") {
			moved = "./" + moved
		}
		if err != nil || slices.Contains(specifiers, moved) {
			return fmt.Errorf("%s imports %s, which would lead elsewhere from %s", step.From, specifier, step.To)
		}
		if err := d.edit(step.To, in, func(s *javascript.Source) ([]byte, error) { return s.ReplaceSpecifier(specifier, moved) }); err != nil {
			return err
		}
	}
	return nil
}

// copyScript leaves a copy that is there, which may be the user's own build.
func (d *draft) copyScript(name string, in projectscan.Package) error {
	if existing, err := d.read(name); err != nil || existing.Content != nil {
		return err
	}
	if in.Library.Folder == "" {
		return d.put(name, ledger.File{Content: d.script})
	}
	source := filepath.Join(in.Library.Folder, "dist", path.Base(name))
	// The package is outside input, and what is copied gets published.
	if info, err := os.Lstat(source); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("the installed package has no dist/%s: install it again", path.Base(name))
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return fmt.Errorf("the installed package's dist/%s cannot be read", path.Base(name))
	}
	return d.put(name, ledger.File{Content: content})
}
