name: botscent check
description: Verifies the Botscent install of a page, deployed or started on the runner, and fails unless it is installed.

inputs:
  url:
    description: The page to check. With start or dev it can be a path, or left out.
  start:
    description: A shell command that serves the site, such as npm run build && npm start. It runs in the project's folder, and is ended after the check.
  dev:
    description: Start the project's development server, and end it after the check.
    default: "false"
  origin:
    description: The same page at the origin server, to find a hop that removes Server-Timing.
  deep:
    description: Test the cache even when it is warm.
    default: "false"
  no-deep:
    description: Keep to the two requests, even when a cache answered.
    default: "false"
  project:
    description: The project's folder. The default is the workspace, if it is a project.
  base:
    description: The git revision to compare the proxy with, such as the merge base. By default it is compared with HEAD and traced back to the install.
  header:
    description: "Request headers that are not secret, one 'Name: value' a line."
  header-env:
    description: Secret request headers, one Name=VARIABLE a line. Set each variable in the step's env.
  timeout:
    description: The longest time for each request and for the browser's visit, such as 30s.
  insecure:
    description: Accept an untrusted certificate.
    default: "false"
  chrome:
    description: The path of the Chrome or Chromium to drive.
  no-sandbox:
    description: Start Chrome without its sandbox.
    default: "false"
  no-browser:
    description: Skip the checks that need a browser.
    default: "false"
  real-time:
    description: Always wait the two seconds after load in real time.
    default: "false"
  wait:
    description: How long to repeat the first request until the page is reached, such as 5m. With start or dev the default is 2m.
  expect:
    description: Text that a header or the HTML of the new deploy contains. An empty value is an error.
    default: (nothing)
  ends-at:
    description: The path at which the redirects must end.
  guarded:
    description: Paths that a signed-out person must not get, one a line.
  accept:
    description: Comma-separated problem codes that show and fail nothing.
  compare:
    description: A file with an earlier run's --json output, to say what changed.
  require:
    description: Comma-separated checks that fail when they are unknown or skipped.
  only:
    description: Comma-separated checks to run alone, which gives no verdict.
  report:
    description: Add a block to paste into an issue to the log.
    default: "false"
  junit:
    description: A file to write the checks to as JUnit XML.
  html:
    description: A file to write the result to as a web page.
  crawl:
    description: Check the whole site, starting at url. The inputs deep, no-deep and only do not go with it.
    default: "false"
  max-pages:
    description: With crawl, the most pages to check.
  jobs:
    description: With crawl, the most requests at once.
  include:
    description: With crawl, check only the paths that match one of these globs, one a line.
  exclude:
    description: With crawl, leave out the paths that match one of these globs, one a line.
  sitemap:
    description: With crawl, the URL of the sitemap to read instead of looking for one.
  ignore-robots:
    description: With crawl, also check what robots.txt disallows.
    default: "false"
  every-page:
    description: With crawl, open every page in Chrome.
    default: "false"
  setup-go:
    description: Install the Go that builds the command. With false, the job's own Go builds it.
    default: "true"

outputs:
  verdict:
    description: installed, broken or unverified. Empty with the input only, or when the check did not finish.
    value: ${{ steps.check.outputs.verdict }}
  exit-code:
    description: The command's exit code.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - if: inputs.setup-go != 'false'
      uses: actions/setup-go@v7
      with:
        # Not go.mod, whose version it would take literally, without the fixes released since.
        go-version: 1.26.x
        # Its cache needs a go.sum inside the workspace, where an action need not be.
        cache: false

    - id: build
      name: Build botscent
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/packaging/action/build.sh"

    - id: check
      name: Run botscent check
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/packaging/action/check.sh"
      env:
        BOTSCENT_URL: ${{ inputs.url }}
        BOTSCENT_START: ${{ inputs.start }}
        BOTSCENT_DEV: ${{ inputs.dev }}
        BOTSCENT_ORIGIN: ${{ inputs.origin }}
        BOTSCENT_DEEP: ${{ inputs.deep }}
        BOTSCENT_PROJECT: ${{ inputs.project }}
        BOTSCENT_BASE: ${{ inputs.base }}
        BOTSCENT_HEADER: ${{ inputs.header }}
        BOTSCENT_HEADER_ENV: ${{ inputs.header-env }}
        BOTSCENT_TIMEOUT: ${{ inputs.timeout }}
        BOTSCENT_INSECURE: ${{ inputs.insecure }}
        BOTSCENT_CHROME: ${{ inputs.chrome }}
        BOTSCENT_NO_SANDBOX: ${{ inputs.no-sandbox }}
        BOTSCENT_NO_BROWSER: ${{ inputs.no-browser }}
        BOTSCENT_REAL_TIME: ${{ inputs.real-time }}
        BOTSCENT_WAIT: ${{ inputs.wait }}
        BOTSCENT_EXPECT: ${{ inputs.expect }}
        BOTSCENT_REQUIRE: ${{ inputs.require }}
        BOTSCENT_ONLY: ${{ inputs.only }}
        BOTSCENT_REPORT: ${{ inputs.report }}
        BOTSCENT_JUNIT: ${{ inputs.junit }}
        BOTSCENT_NO_DEEP: ${{ inputs.no-deep }}
        BOTSCENT_ENDS_AT: ${{ inputs.ends-at }}
        BOTSCENT_GUARDED: ${{ inputs.guarded }}
        BOTSCENT_ACCEPT: ${{ inputs.accept }}
        BOTSCENT_COMPARE: ${{ inputs.compare }}
        BOTSCENT_HTML: ${{ inputs.html }}
        BOTSCENT_CRAWL: ${{ inputs.crawl }}
        BOTSCENT_MAX_PAGES: ${{ inputs.max-pages }}
        BOTSCENT_JOBS: ${{ inputs.jobs }}
        BOTSCENT_INCLUDE: ${{ inputs.include }}
        BOTSCENT_EXCLUDE: ${{ inputs.exclude }}
        BOTSCENT_SITEMAP: ${{ inputs.sitemap }}
        BOTSCENT_IGNORE_ROBOTS: ${{ inputs.ignore-robots }}
        BOTSCENT_EVERY_PAGE: ${{ inputs.every-page }}
