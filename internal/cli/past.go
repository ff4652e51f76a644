package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"botscent/internal/options"
	"botscent/internal/pipeline"
	"botscent/internal/store"
	"botscent/internal/sweep"
	"botscent/internal/textfile"
	"botscent/probe"
	"botscent/report"
)

// maxCompared is several times the JSON of the largest crawl or sweep.
const maxCompared = 256 << 20

// past sets a run beside the earlier ones: those of the store, or the file of --compare. It also saves the run.
type past struct {
	file string
	// sites are the results in that file; a check's has one, without a name.
	sites []report.Site
	crawl report.Crawl

	// early is the saved result of earlyKey, which is read while the requests run.
	early    func() recalled[report.Result]
	earlyKey store.Key

	grown  map[string]*store.Store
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
	if command == options.Crawl {
		var err error
		p.crawl, err = report.ReadCrawl(data)
		return err
	}
	earlier, err := report.ReadResult(data)
	p.sites = []report.Site{{Result: earlier}}
	return err
}

func keyOf(job pipeline.Job, kind report.Kind, shownURL string) store.Key {
	return store.Key{Kind: kind, URL: shownURL, Credentials: job.HasCredentials()}
}

func storeOf(system System, job pipeline.Job) *store.Store {
	if job.Opened == nil {
		return store.Open(system.Getenv, ".")
	}
	return store.Open(system.Getenv, job.Opened.Dir())
}

// readEarly takes the reading of the store off the end of a check, of which it is a tenth without a browser.
func (p *past) readEarly(system System, job pipeline.Job) {
	key := keyOf(job, report.OfCheck, probe.Display(job.URL))
	early := sync.OnceValue(func() recalled[report.Result] { return recall(storeOf(system, job), key, report.ReadResult) })
	p.early, p.earlyKey = early, key
	go early()
}

// ofSite returns the result with its changes and history, and saves it if it has a verdict.
func (p *past) ofSite(system System, key store.Key, job pipeline.Job, site report.Site) report.Result {
	if p.early == nil || p.earlyKey != key {
		p.early = func() recalled[report.Result] { return recall(storeOf(system, job), key, report.ReadResult) }
	}
	last, result := p.early(), site.Result
	earlier, history, found := last.told(system)
	p.early = nil
	if p.file != "" {
		at := slices.IndexFunc(p.sites, func(s report.Site) bool { return s.Name == site.Name })
		if found = at >= 0; found {
			earlier = p.sites[at].Result
		}
	}
	if found {
		result = result.Since(earlier)
	}
	if result.Scope() == report.WholeInstall {
		p.save(system, last.from, key, report.Run{RanAt: result.RanAt, Verdict: result.Verdict}, result.ForStore())
	}
	result.History = history
	return result
}

func (p *past) ofCrawl(system System, job pipeline.Job, crawled report.Crawl, save bool) report.Crawl {
	kept, key := storeOf(system, job), keyOf(job, report.OfCrawl, crawled.URL)
	earlier, history, found := recall(kept, key, report.ReadCrawl).told(system)
	if p.file != "" {
		earlier, found = p.crawl, true
	}
	if found {
		crawled = crawled.Since(earlier)
	}
	if save {
		p.save(system, kept, key, report.Run{RanAt: crawled.RanAt, Verdict: crawled.Verdict}, crawled.ForStore())
	}
	crawled.History = history
	return crawled
}

func (p *past) ofSweep(system System, plan sweep.Plan, swept report.Sweep) report.Sweep {
	for i, task := range plan {
		site := &swept.Sites[i]
		if key := keyOf(task.Job, report.OfCheck, site.URL); !task.Paused {
			// A crawled site is saved as its fourteen checks, which no other run of that URL is.
			if task.SharesURL || task.Job.Crawl {
				key.Name = task.Name
			}
			site.Result = p.ofSite(system, key, task.Job, *site)
		}
	}
	return swept.Concluded(swept.Sites)
}

// recalled is a key's last document.
type recalled[Document any] struct {
	from    *store.Store
	earlier Document
	history []report.Run
	err     error
}

func recall[Document any](kept *store.Store, key store.Key, read func([]byte) (Document, error)) recalled[Document] {
	record, err := kept.Load(key)
	if err != nil {
		return recalled[Document]{from: kept, err: err}
	}
	earlier, err := read(record.Document)
	if err != nil {
		err = &store.FileError{Path: record.Path, Err: err}
	}
	return recalled[Document]{kept, earlier, record.History, err}
}

// told names a file that cannot be trusted, which counts as none.
func (r recalled[Document]) told(system System) (earlier Document, history []report.Run, found bool) {
	if r.err != nil && !errors.Is(r.err, fs.ErrNotExist) {
		system.say("warning: %v", r.err)
	}
	return r.earlier, r.history, r.err == nil
}

// save never fails a run: finish says once what went wrong.
func (p *past) save(system System, kept *store.Store, key store.Key, run report.Run, document json.RawMessage) {
	if system.Getenv("BOTSCENT_SAVE") == "0" || p.unsaid != nil {
		return
	}
	added, err := kept.Save(context.Background(), key, run, document)
	if !errors.Is(err, report.ErrNewer) { // recall has named that file
		p.unsaid = err
	}
	if added {
		if p.grown == nil {
			p.grown = map[string]*store.Store{}
		}
		p.grown[kept.Dir()] = kept
	}
}

func (p *past) finish(system System) {
	for _, kept := range p.grown {
		kept.Prune()
	}
	if p.unsaid != nil {
		system.say("warning: the result was not saved: point BOTSCENT_STATE_DIR at a folder that you can write to, or set BOTSCENT_SAVE=0: %v", p.unsaid)
	}
	p.grown, p.unsaid = nil, nil
}
