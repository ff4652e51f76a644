package cli

import (
	"bytes"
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

	"botscent/internal/base/textfile"
	"botscent/internal/cli/options"
	"botscent/internal/history"
	"botscent/internal/run"
	"botscent/internal/run/sweep"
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
	earlyKey history.Key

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
	if command == options.Crawl {
		var err error
		p.crawl, err = report.ReadCrawl(data)
		return err
	}
	earlier, err := report.ReadResult(data)
	p.sites = []report.Site{{Result: earlier}}
	return err
}

func keyOf(job run.Job, kind report.Kind, shownURL string) history.Key {
	return history.Key{Kind: kind, URL: shownURL, Credentials: job.HasCredentials()}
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
	key := keyOf(job, report.OfCheck, probe.Display(job.URL))
	early := sync.OnceValue(func() recalled[report.Result] { return recall(storeOf(system, job), key, report.ReadResult) })
	p.early, p.earlyKey = early, key
	go early()
}

// ofSite returns the result with its changes and history, and saves it if it has a verdict.
func (p *past) ofSite(system System, key history.Key, job run.Job, site report.Site) report.Result {
	if p.early == nil || p.earlyKey != key {
		p.early = func() recalled[report.Result] { return recall(storeOf(system, job), key, report.ReadResult) }
	}
	last, result := p.early(), site.Result
	result.Evidence.Asked = askedOf(job)
	earlier, runs, found := last.told(system)
	p.early = nil
	if p.file != "" {
		at := slices.IndexFunc(p.sites, func(s report.Site) bool { return s.Name == site.Name })
		if found = at >= 0; found {
			earlier = history.Runs[report.Result]{Last: p.sites[at].Result}
		}
	}
	if found {
		result = result.Since(earlier.Last, earlier.Kept...)
	}
	if result.Scope() == report.WholeInstall {
		p.save(system, last.from, key, report.Run{RanAt: result.RanAt, Verdict: result.Verdict}, result.ForStore(), last.keeping(result))
	}
	result.History = runs
	return result
}

func (p *past) ofCrawl(system System, job run.Job, crawled report.Crawl, save bool) report.Crawl {
	kept, key := storeOf(system, job), keyOf(job, report.OfCrawl, crawled.URL)
	last := recall(kept, key, report.ReadCrawl)
	earlier, runs, found := last.told(system)
	crawled.Evidence.Asked = askedOf(job)
	if p.file != "" {
		earlier, found = history.Runs[report.Crawl]{Last: p.crawl}, true
	}
	if found {
		crawled = crawled.Since(earlier.Last, earlier.Kept...)
	}
	if save {
		p.save(system, kept, key, report.Run{RanAt: crawled.RanAt, Verdict: crawled.Verdict}, crawled.ForStore(), last.keeping(crawled))
	}
	crawled.History = runs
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

// recalled is a key's saved runs.
type recalled[Document report.Comparable] struct {
	from    *history.Store
	read    func([]byte) (Document, error)
	record  history.Record
	earlier history.Runs[Document]
	err     error
}

func recall[Document report.Comparable](kept *history.Store, key history.Key, read func([]byte) (Document, error)) recalled[Document] {
	last := recalled[Document]{from: kept, read: read}
	if last.record, last.err = kept.Load(key); last.err != nil {
		return last
	}
	if last.earlier, last.err = history.Decode(last.record, read); last.err != nil {
		last.err = &history.FileError{Path: last.record.Path, Err: last.err}
	}
	return last
}

// keeping decodes the record again only if another run has saved meanwhile.
func (r recalled[Document]) keeping(now Document) func(history.Record) history.Kept {
	return func(record history.Record) history.Kept {
		earlier, err := r.earlier, r.err
		if !bytes.Equal(record.Document, r.record.Document) {
			earlier, err = history.Decode(record, r.read)
		}
		if err != nil {
			return nil
		}
		return earlier.KeptAfter(now)
	}
}

// told names a file that cannot be trusted, which counts as none.
func (r recalled[Document]) told(system System) (earlier history.Runs[Document], runs []report.Run, found bool) {
	if r.err != nil && !errors.Is(r.err, fs.ErrNotExist) {
		system.say("warning: %v", r.err)
	}
	return r.earlier, r.record.History, r.err == nil
}

// save never fails a run: finish says once what went wrong.
func (p *past) save(system System, kept *history.Store, key history.Key, run report.Run, document json.RawMessage, keep func(history.Record) history.Kept) {
	if system.Getenv("BOTSCENT_SAVE") == "0" || p.unsaid != nil {
		return
	}
	added, err := kept.Save(context.Background(), key, run, document, keep)
	if !errors.Is(err, report.ErrNewer) { // recall has named that file
		p.unsaid = err
	}
	if added {
		if p.grown == nil {
			p.grown = map[string]*history.Store{}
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
