package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"botscent/internal/base/textfile"
	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/history"
	"botscent/internal/run"
	"botscent/internal/run/sweep"
	"botscent/probe"
	"botscent/report"
	"botscent/report/words"
)

// maxCompared is several times the JSON of the largest crawl or sweep.
const maxCompared = 256 << 20

// past sets a run beside the earlier ones: those of the store, or the file of --compare. It also saves the run.
type past struct {
	file string
	// sites are the results in that file; that of a check or a crawl has one, without a name.
	sites []report.Site

	// list is the file of a sweep's sites, if it can be read again.
	list string
	// early waits for a store that has read a record while the requests ran.
	early func() *history.Store

	grown  map[string]*history.Store
	unsaid error
}

func (p *past) define(cmd *cobra.Command) {
	parsed(cmd, "compare", "say what changed since the --json output in this `file`, not since the saved result", into(&p.file))
}

func (p *past) prepare(ctx context.Context, command options.Commands) error {
	if p.file == "" {
		return nil
	}
	data, err := interruptibly(ctx, func() ([]byte, error) { return readCompared(p.file) })
	if err == nil {
		err = p.read(data, command)
	}
	if err != nil {
		return fmt.Errorf("--compare %s: %w: name a file that holds the --json output of an earlier run of this command", p.file, err)
	}
	return nil
}

func readCompared(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxCompared+1))
	if len(data) > maxCompared {
		return nil, fmt.Errorf("it is larger than %d MiB", maxCompared>>20)
	}
	return []byte(textfile.Decode(data)), err // Windows PowerShell's > writes UTF-16
}

func (p *past) read(data []byte, command options.Commands) error {
	if command == options.Sweep {
		earlier, err := report.ReadSweep(data)
		p.sites = earlier.Sites
		return err
	}
	earlier, err := report.ReadResult(data)
	if p.sites = []report.Site{{Result: earlier}}; err == nil && earlier.IsCrawl() != (command == options.Crawl) {
		return errors.New("it is the result of " + words.Command(earlier))
	}
	return err
}

func keyOf(job run.Job, kind report.Kind, shownURL string) history.Key {
	key := history.Key{Kind: kind, URL: shownURL, Credentials: job.HasCredentials()}
	if job.URL != nil {
		key.Query = history.QueryOf(job.URL)
	}
	if job.Server != nil { // its port can differ with each start
		key.URL, key.Name = standInOrigin+probe.SentPath(job.URL), "started"
	}
	return key
}

// keyNameOf keeps a listed site apart from the other runs of its URL, where they would not test the same.
func keyNameOf(name string, sharesURL, crawled bool) string {
	if sharesURL || crawled {
		return name
	}
	return ""
}

// savedResult returns a listed site's last result, whether or not that run had credentials.
func savedResult(system System, site sitelist.Site) (last report.Result, found bool) {
	store := history.Open(system.Getenv, cmp.Or(site.Project, "."))
	key := history.Key{Kind: report.OfCheck, URL: probe.Display(site.URL), Query: history.QueryOf(site.URL), Name: keyNameOf(site.Name, site.SharesURL, site.Crawl)}
	for _, key.Credentials = range []bool{false, true} {
		if record, err := store.Load(key); err == nil && record.Last.RanAt.After(last.RanAt) {
			last, found = record.Last, true
		}
	}
	return last, found
}

// askedOf takes the flags from the job, since a crawl's evidence is that of one page, which may not show them.
func askedOf(job run.Job) *report.Asked {
	return &report.Asked{Origin: job.Origin != nil, Expect: job.Expect != "", EndsAt: job.EndsAt != "", Guarded: len(job.Guarded)}
}

func storeOf(system System, job run.Job) *history.Store {
	if job.Opened == nil {
		return history.Open(system.Getenv, ".")
	}
	return history.Open(system.Getenv, job.Opened.Dir())
}

// readEarly takes the reading of the store off the end of a check, of which it is a tenth without a browser.
func (p *past) readEarly(system System, job run.Job) {
	p.early = sync.OnceValue(func() *history.Store {
		store := storeOf(system, job)
		_, _ = store.Load(keyOf(job, report.OfCheck, probe.Display(job.URL))) // the store remembers it, and the next Load tells of a fault
		return store
	})
	go p.early()
}

// pastRun is a result with its place in the store.
type pastRun struct {
	job     run.Job
	key     history.Key
	listing history.Listing
	// unfinished keeps the result from being saved.
	unfinished bool
}

// of returns the result with its changes and history, and saves it if it has a verdict.
func (p *past) of(system System, at pastRun, result report.Result) report.Result {
	open := p.early
	if p.early = nil; open == nil {
		open = func() *history.Store { return storeOf(system, at.job) }
	}
	store := open()
	result.Evidence.Asked = askedOf(at.job)
	record, err := store.Load(at.key)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		system.say("warning: %v", err)
	}
	if result.Scope() == report.WholeInstall && !at.unfinished {
		saved := at
		if was := record.Listing; at.listing.Name == "" && was.List != "" && activeSites(was.List)[was.Entry] != "" {
			saved.listing = was // a check by hand does not take a site out of its list
		}
		p.save(system, store, saved, result)
	}
	if inFile := slices.IndexFunc(p.sites, func(s report.Site) bool { return s.Name == at.listing.Name }); inFile >= 0 {
		result = history.Compare(result, p.sites[inFile].Result, history.Kept{})
	} else if err == nil && p.file == "" {
		result = history.Compare(result, record.Last, record.Kept)
	}
	result.History = record.History
	return result
}

func (p *past) ofSweep(system System, plan sweep.Plan, swept report.Sweep) report.Sweep {
	for i, task := range plan {
		site := &swept.Sites[i]
		at := pastRun{job: task.Job, key: keyOf(task.Job, report.OfCheck, site.URL), listing: history.Listing{Name: task.Name}}
		if at.key.Name = keyNameOf(task.Name, task.SharesURL, task.Job.Crawl); p.list != "" {
			at.listing.List, at.listing.Entry = p.list, history.EntryOf(task.Job.URL, at.key.Name)
		}
		if !task.Paused {
			site.Result = p.of(system, at, site.Result)
		} else if p.saves(system) { // its project was not opened
			p.unsaid = history.Open(system.Getenv, cmp.Or(task.Job.Project, ".")).Pause(context.Background(), at.key)
		}
	}
	return swept.Concluded(swept.Sites)
}

func (p *past) saves(system System) bool {
	return system.Getenv("BOTSCENT_SAVE") != "0" && p.unsaid == nil
}

// save never fails a run: finish says once what went wrong.
func (p *past) save(system System, store *history.Store, at pastRun, result report.Result) {
	if !p.saves(system) {
		return
	}
	added, err := store.Save(context.Background(), at.key, at.listing, result)
	if !errors.Is(err, report.ErrNewer) { // that file has been named
		p.unsaid = err
	}
	if added {
		if p.grown == nil {
			p.grown = map[string]*history.Store{}
		}
		p.grown[store.Dir()] = store
	}
}

func (p *past) finish(system System) {
	for _, store := range p.grown {
		store.Prune()
	}
	if p.unsaid != nil {
		system.say("warning: the result was not saved: point BOTSCENT_STATE_DIR at a folder that you can write to, or set BOTSCENT_SAVE=0: %v", p.unsaid)
	}
	p.grown, p.unsaid = nil, nil
}
