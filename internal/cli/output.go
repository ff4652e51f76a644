package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/history"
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
	// others are the files of flags that are defined elsewhere.
	others []*outputFile
	// list is the path of a sweep's list, and listed has its every site, also those that --site leaves out.
	list   string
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

// alsoWrites has prepare take care of one more file.
func (o *output) alsoWrites(file *outputFile) { o.others = append(o.others, file) }

// follows names a sweep's list, which no output may replace, and which the store and a folder of pages keep in step with.
func (o *output) follows(path string, list sitelist.List) {
	o.listed, o.list = list.Sites, path
	if path != "-" && isRegular(resolved(path)) {
		o.past.list = resolved(path)
	}
}

// prepare finds out before the run whether every file can be written, and would replace no other file of the command.
func (o *output) prepare(ctx context.Context, system System, jobs ...run.Job) error {
	if err := o.past.prepare(ctx, o.command); err != nil {
		return err
	}
	flagOf := map[string]string{}
	files := slices.DeleteFunc(append([]*outputFile{&o.junit, &o.html}, o.others...), func(file *outputFile) bool { return file.path == "" })
	for _, file := range files {
		if other := flagOf[resolved(file.path)]; other != "" {
			return fmt.Errorf("--%s and --%s name the same file: give each its own", file.flag, other)
		}
		flagOf[resolved(file.path)] = file.flag
		file.spare(system, o.list)
		file.spare(system, o.past.file)
		try := file.try
		if file == &o.html && o.command == options.Sweep && file.namesFolder() {
			try = file.inside(indexPage).tryOwn
		}
		if err := try(jobs); err != nil {
			return err
		}
	}
	return nil
}

// withPast returns the result of a check or a crawl with its changes and history, and saves it unless ctx has ended. A demo has no past.
func (o *output) withPast(ctx context.Context, system System, job run.Job, result report.Result) report.Result {
	if o.command == options.Demo {
		return result
	}
	defer o.past.finish(system)
	key := keyOf(job, result.URL)
	if result.IsCrawl() {
		key.Kind = report.OfCrawl
	}
	return o.past.of(ctx, system, job, key, history.Listing{}, result)
}

// result writes a check or a crawl to every place that was asked for.
func (o *output) result(system System, job run.Job, result report.Result) error {
	if o.block {
		result.Report = markdown.Block(result)
	}
	if err := o.junit.write(func(w io.Writer) error { return junit.Write(w, []report.Site{{Name: result.URL, Result: result}}) }); err != nil {
		return err
	}
	if err := o.html.write(func(w io.Writer) error { return webpage.Result(w, result) }); err != nil {
		return err
	}
	if err := show(system, o.json, result, text.Result, result.Report); err != nil {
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
