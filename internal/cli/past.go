package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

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
	// inFile has the results of that file by their sites' names; that of a check or a crawl has none.
	inFile map[string]report.Result
	// list is the file of a sweep's sites, if it can be read again.
	list string
	// stores are those of the run's projects, by their folders.
	stores map[string]*history.Store
	// unsaid is why a result was not saved. Nothing more is until finish has said so.
	unsaid error
}

func (p *past) define(cmd *cobra.Command) {
	parsed(cmd, "compare", "say what changed since the --json output in this `file`, not since the saved result", into(&p.file))
}

func (p *past) prepare(ctx context.Context, command options.Commands) error {
	p.inFile, p.stores = map[string]report.Result{}, map[string]*history.Store{}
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
		for _, site := range earlier.Sites {
			p.inFile[site.Name] = site.Result
		}
		return err
	}
	earlier, err := report.ReadResult(data)
	if p.inFile[""] = earlier; err == nil && earlier.IsCrawl() != (command == options.Crawl) {
		return errors.New("it is the result of " + words.Command(earlier))
	}
	return err
}

func keyOf(job run.Job, shownURL string) report.Key {
	key := report.Key{Kind: report.OfCheck, URL: shownURL, Credentials: job.HasCredentials()}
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

// savedResult returns a listed site's last result with the failures that stood then, whether or not that run had credentials.
func savedResult(system System, site sitelist.Site) (last report.Result, found bool) {
	store := storeOf(system, site.Project)
	key := report.Key{Kind: report.OfCheck, URL: probe.Display(site.URL), Query: history.QueryOf(site.URL), Name: keyNameOf(site.Name, site.SharesURL, site.Crawl)}
	var newest history.Record
	for _, key.Credentials = range []bool{false, true} {
		if record, err := store.Load(key); err == nil && record.IsNewerThan(newest) {
			newest, last, found = record, record.Last, true
			last.Standing = history.Compare(last, last, record.Kept).Standing
		}
	}
	return last, found
}

// storeOf returns that of a project or, without its folder, that of the folder which the command runs in.
func storeOf(system System, project string) *history.Store {
	if !isFolder(project) {
		project = "."
	}
	return history.Open(system.Getenv, project)
}

func (p *past) store(system System, job run.Job) *history.Store {
	if p.stores[job.Project] == nil {
		p.stores[job.Project] = storeOf(system, job.Project)
	}
	return p.stores[job.Project]
}

// readEarly takes the reading of the store off the end of a check, of which it is a tenth without a browser.
func (p *past) readEarly(system System, job run.Job) {
	p.store(system, job).Preload(keyOf(job, probe.Display(job.URL)))
}

// of returns the result with its changes and history, and saves it if it has a verdict and ctx has not ended.
func (p *past) of(ctx context.Context, system System, job run.Job, key report.Key, listing history.Listing, result report.Result) report.Result {
	// The flags come from the job, since a crawl's evidence is that of one page, which may not show them.
	result.Evidence.Asked = &report.Asked{Origin: job.Origin != nil, Expect: job.Expect != "", EndsAt: job.EndsAt != "", Guarded: len(job.Guarded)}
	store := p.store(system, job)
	record, err := store.Load(key)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		system.say("warning: %v", err)
	}
	compared, isInFile := p.inFile[listing.Name]
	if result.Scope() == report.WholeInstall && ctx.Err() == nil && p.saves(system) {
		if was := record.Listing; listing.Name == "" && was.List != "" {
			if site, isListed := activeSites(system, store, was.List)[was.Entry]; isListed && !store.HasMoved(record, site) {
				listing = was // a check by hand does not take a site out of its list
			}
		}
		if err := store.Save(key, listing, result); !errors.Is(err, report.ErrNewer) { // that file has been named
			p.unsaid = err
		}
	}
	if isInFile {
		result = history.Compare(result, compared, history.Kept{})
	} else if err == nil && p.file == "" {
		result = history.Compare(result, record.Last, record.Kept)
	}
	result.History = record.History
	return result
}

func (p *past) ofSweep(system System, plan sweep.Plan, swept report.Sweep) report.Sweep {
	for i, task := range plan {
		site := &swept.Sites[i]
		key, listing := keyOf(task.Job, site.URL), history.Listing{Name: task.Name}
		if key.Name = keyNameOf(task.Name, task.SharesURL, task.Job.Crawl); p.list != "" {
			listing.List, listing.Entry = p.list, history.EntryOf(task.Job.URL, key.Name)
		}
		if !task.Paused {
			site.Result = p.of(context.Background(), system, task.Job, key, listing, site.Result)
		} else if p.saves(system) {
			p.unsaid = p.store(system, task.Job).Pause(key)
		}
	}
	return swept.Concluded(swept.Sites)
}

func (p *past) saves(system System) bool {
	return system.Getenv("BOTSCENT_SAVE") != "0" && p.unsaid == nil
}

// finish says once what went wrong, since a store that cannot be written never fails a run.
func (p *past) finish(system System) {
	for _, store := range p.stores {
		store.Prune()
	}
	if p.unsaid != nil {
		system.say("warning: the result was not saved: point BOTSCENT_STATE_DIR at a folder that you can write to, or set BOTSCENT_SAVE=0: %v", p.unsaid)
	}
	p.unsaid = nil
}
