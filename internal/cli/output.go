package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/run"
	"botscent/internal/run/sweep"
	"botscent/report"
	"botscent/report/junit"
	"botscent/report/markdown"
	"botscent/report/text"
	"botscent/report/webpage"
)

// output is where a command's result goes: the flags that choose it, and the writing.
type output struct {
	command     options.Commands
	json, block bool
	junit, html outputFile
	past        past
	// listed has every site of a sweep's list, also those that --site leaves out.
	listed []sitelist.Site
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

// follows names a sweep's list, which the store and a folder of pages keep in step with.
func (o *output) follows(system System, path string, list sitelist.List) {
	o.reads(system, path)
	if o.listed = list.Sites; path != "-" && isRegular(resolved(path)) {
		o.past.list = resolved(path)
	}
}

// pastOfCheck returns the result with its changes and history, and saves it. A demo has no past.
func (o *output) pastOfCheck(system System, job run.Job, result report.Result) report.Result {
	if o.command == options.Demo {
		return result
	}
	defer o.past.finish(system)
	return o.past.of(system, pastRun{job: job, key: keyOf(job, report.OfCheck, result.URL)}, result)
}

// pastOfCrawl saves only a crawl that has ended by itself.
func (o *output) pastOfCrawl(system System, job run.Job, crawled report.Crawl, ended bool) report.Crawl {
	if o.command == options.Demo {
		return crawled
	}
	defer o.past.finish(system)
	crawled.Result = o.past.of(system, pastRun{job: job, key: keyOf(job, report.OfCrawl, crawled.URL), unfinished: !ended}, crawled.Result)
	return crawled
}

func (o *output) result(system System, job run.Job, result report.Result) error {
	result.Report = o.blockOf(result)
	return o.publish(system, job, result, func(w io.Writer) error { return webpage.Check(w, result) }, func() error {
		return show(system, o.json, result, text.Check, result.Report)
	})
}

func (o *output) crawl(system System, job run.Job, crawled report.Crawl) error {
	crawled.Report = o.blockOf(crawled.Result)
	return o.publish(system, job, crawled.Result, func(w io.Writer) error { return webpage.Crawl(w, crawled) }, func() error {
		return show(system, o.json, crawled, text.Crawl, crawled.Report)
	})
}

// blockOf returns the block of --report, if that was asked for.
func (o *output) blockOf(result report.Result) string {
	if !o.block {
		return ""
	}
	return markdown.Block(result)
}

// publish writes a result to every place that was asked for.
func (o *output) publish(system System, job run.Job, result report.Result, writePage func(io.Writer) error, showIt func() error) error {
	if err := o.junit.write(func(w io.Writer) error { return junit.Write(w, []report.Site{{Name: result.URL, Result: result}}) }); err != nil {
		return err
	}
	if err := o.html.write(writePage); err != nil {
		return err
	}
	if err := showIt(); err != nil {
		return err
	}
	if o.command != options.Demo {
		tellActions(system, result, job.Opened)
	}
	return nil
}

// show prints a document as JSON, or as text with its report block, if it has one, below.
func show[Document any](system System, asJSON bool, document Document, asText func(Document, text.Style) string, block string) error {
	switch {
	case asJSON:
		return outputError(report.WriteJSON(system.Stdout, document))
	case block != "":
		return system.print(asText(document, system.style()) + "\n" + block)
	default:
		return system.print(asText(document, system.style()))
	}
}

// sweep writes all but the JSON.
func (o *output) sweep(system System, plan sweep.Plan, swept *report.Sweep) error {
	*swept = o.past.ofSweep(system, plan, *swept)
	defer o.past.finish(system)
	if err := o.junit.write(func(w io.Writer) error { return junit.Write(w, swept.Sites) }); err != nil {
		return err
	}
	if err := o.sweepPages(system, *swept); err != nil {
		return err
	}
	var blocks []string
	for i := range swept.Sites {
		if site := &swept.Sites[i]; o.block && site.Verdict != report.NotGraded {
			site.Report = markdown.Block(site.Result)
			blocks = append(blocks, "**"+markdown.Published(site.Name)+"**\n\n"+site.Report)
		}
	}
	if o.json {
		return nil
	}
	return show(system, false, *swept, text.Sweep, strings.Join(blocks, "\n"))
}
