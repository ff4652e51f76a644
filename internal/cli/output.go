package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/report"
	"botscent/report/webpage"
)

// output is where a command's result goes: the flags that choose it, and the writing.
type output struct {
	command     options.Commands
	json, block bool
	junit, html outputFile
	past        past
}

func defineJSON(cmd *cobra.Command, json *bool) {
	cmd.Flags().BoolVar(json, "json", false, "print one JSON object instead of text")
}

func (o *output) define(cmd *cobra.Command, command options.Commands) {
	o.command = command
	defineJSON(cmd, &o.json)
	cmd.Flags().BoolVar(&o.block, "report", false, "add a block to paste into an issue")
	usage := "also write the result to this `file` as a page to send"
	if command == options.Sweep {
		usage += "; a path that ends in / gets an index and a page for each site"
	}
	o.html.define(cmd, "html", usage, webpage.Mark)
	if command != options.Demo {
		o.junit.define(cmd, "junit", "also write the checks to this `file` as JUnit XML", "<testsuites")
		o.past.define(cmd)
	}
}

// prepare finds out before the run whether every file can be written. Add other inputs with reads first.
func (o *output) prepare(ctx context.Context, system System, jobs ...run.Job) error {
	if err := o.past.prepare(ctx, o.command); err != nil {
		return err
	}
	o.reads(system, o.past.file)
	if o.html.path != "" && resolved(o.html.path) == resolved(o.junit.path) {
		return errors.New("--html and --junit name the same file: give each its own")
	}
	if o.command == options.Sweep && o.html.isFolder() {
		return cmp.Or(o.junit.try(jobs), o.html.inside(indexPage).tryOwn(jobs))
	}
	return cmp.Or(o.junit.try(jobs), o.html.try(jobs))
}

// reads names a file that the command reads, so that no output replaces it.
func (o *output) reads(system System, path string) {
	o.junit.spare(system, path)
	o.html.spare(system, path)
}

// pastOfCheck returns the result with its changes and history, and saves it. A demo has no past.
func (o *output) pastOfCheck(system System, job run.Job, result report.Result) report.Result {
	if o.command == options.Demo {
		return result
	}
	defer o.past.finish(system)
	return o.past.ofSite(system, keyOf(job, report.OfCheck, result.URL), job, report.Site{Result: result})
}

// pastOfCrawl saves only a crawl that has ended by itself.
func (o *output) pastOfCrawl(system System, job run.Job, crawled report.Crawl, ended bool) report.Crawl {
	if o.command == options.Demo {
		return crawled
	}
	defer o.past.finish(system)
	return o.past.ofCrawl(system, job, crawled, ended)
}

func (o *output) result(system System, job run.Job, result report.Result) error {
	if o.block {
		result.Report = result.Block()
	}
	return publish(system, o, job, result, result, webpage.Check)
}

func (o *output) crawl(system System, job run.Job, crawled report.Crawl) error {
	checks := crawled.AsResult()
	if o.block {
		crawled.Report = crawled.Block()
		checks.Report = crawled.Report
	}
	return publish(system, o, job, crawled, checks, webpage.Crawl)
}

// siteDocument is the result of a check or of a crawl.
type siteDocument interface {
	readable
	StepSummary() string
}

// publish writes a document to every place that was asked for. checks is the document as fourteen checks.
func publish[Document siteDocument](system System, o *output, job run.Job, document Document, checks report.Result, asPage func(io.Writer, Document) error) error {
	sites := []report.Site{{Name: checks.URL, Result: checks}}
	if err := o.junit.write(func(w io.Writer) error { return report.WriteJUnit(w, sites) }); err != nil {
		return err
	}
	if err := o.html.write(func(w io.Writer) error { return asPage(w, document) }); err != nil {
		return err
	}
	if err := show(system, o.json, document, checks.Report); err != nil {
		return err
	}
	if o.command != options.Demo {
		tellActions(system, checks, document.StepSummary, job.Opened)
	}
	return nil
}

const indexPage = "index.html"

// sweepPages writes one page, or an index after the pages that it links to.
func (o *output) sweepPages(swept report.Sweep) error {
	if !o.html.isFolder() {
		return o.html.write(func(w io.Writer) error { return webpage.Sweep(w, swept, false) })
	}
	for _, site := range swept.Sites {
		if err := o.html.inside(webpage.FileOf(site)).write(func(w io.Writer) error { return webpage.Site(w, swept.Title, site) }); err != nil {
			return err
		}
	}
	return o.html.inside(indexPage).write(func(w io.Writer) error { return webpage.Sweep(w, swept, true) })
}

// readable is a document that has a text for people.
type readable interface{ Text(report.Style) string }

// show prints a document as JSON, or as text with its report block, if it has one, below.
func show[Document readable](system System, asJSON bool, document Document, block string) error {
	switch {
	case asJSON:
		return outputError(report.WriteJSON(system.Stdout, document))
	case block != "":
		return system.print(document.Text(system.style()) + "\n" + block)
	default:
		return system.print(document.Text(system.style()))
	}
}
