# make run [URL=...] [FLAGS=...]   check the sample site, or yours
# make test                        run every test
# make test-apps                   test against real applications and the real Python library, from npm and PyPI
# make lint                        golangci-lint and go vet, and cross-compile
# make bench                       measure speed and memory
# make picture                     draw the README's picture from a real run
# make dist                        build the archives and npm tarballs into dist/

TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
PNPM := pnpm@10.34.10
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

# The files with the apps tag, whose tests install from a registry.
APPS_FILES = $(shell grep -l '^//go:build apps' */*_test.go)
APPS_TESTS = $(shell sed -n 's/^func \(Test[A-Za-z0-9_]*\).*/\1/p' $(APPS_FILES) | paste -s -d '|' -)

.PHONY: run build browser python test test-apps lint bench picture dist

# The URL travels in the environment as typed, so that neither make nor the shell reads its & or $.
run: export CHECKED_URL := $(value URL)
run: browser
	@if [ -n "$$CHECKED_URL" ]; then bin/botscent check "$$CHECKED_URL" $(FLAGS); else bin/botscent demo $(FLAGS); fi

build:
	CGO_ENABLED=0 go build -o bin/botscent ./cmd/botscent

# The headless shell takes under half of full Chrome's time. Where it cannot be installed, any browser will do.
browser: build
	@scripts/need chromium-headless-shell || ! bin/botscent doctor | grep -q 'browser  *none found'

# Debian's Python makes no virtual environment without a second package.
python:
	@scripts/need python3
	@python3 -c 'import ensurepip' 2>/dev/null || scripts/need ensurepip:python3-venv
	@python3 -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The library needs Python 3.11 or later: put one on PATH as python3.")'

# One package at a time: the pages in e2e/ have two real seconds, and need the processor in them.
test: browser python $(TOOLS)/actionlint
	@scripts/need chromium gcc git nginx:nginx-light varnishd:varnish apache2:apache2-bin squid promtool:prometheus ps:procps node:nodejs npm
	PATH="$(TOOLS):$$PATH" go test -race -count=1 -p 1 -parallel 3 -timeout 40m ./...

test-apps: browser python $(TOOLS)/node_modules/.bin/pnpm
	@scripts/need git nginx:nginx-light ps:procps
	@node -e 'if (process.versions.node.localeCompare("20.9", "en", {numeric: true}) < 0) { console.error("Next.js 16 needs Node.js 20.9 or later: put one on PATH."); process.exit(1) }'
	PATH="$(TOOLS)/node_modules/.bin:$$PATH" go test -tags apps -count=1 -p 1 -timeout 30m -run '^($(APPS_TESTS))$$' $(sort $(addprefix ./,$(dir $(APPS_FILES))))

lint: $(TOOLS)/golangci-lint
	$(TOOLS)/golangci-lint run ./...
	go vet -tags apps ./...
	for system in darwin windows; do CGO_ENABLED=0 GOOS=$$system go build -o /dev/null ./cmd/botscent || exit; done

bench: build
	@scripts/need chromium chromium-headless-shell curl git node:nodejs npm
	go run ./bench bin/botscent chromium chromium-headless-shell
	go test -run '^$$' -bench 'BenchmarkScan|BenchmarkTrace' -benchtime 5x ./projectscan

picture: browser
	go run ./scripts/picture bin/botscent docs/picture.svg

dist:
	go run ./packaging -out dist

$(TOOLS)/golangci-lint:
	@echo "Installing golangci-lint into .tools/"
	GOBIN="$(TOOLS)" go install $(GOLANGCI_LINT)

$(TOOLS)/actionlint:
	@echo "Installing actionlint into .tools/"
	GOBIN="$(TOOLS)" go install $(ACTIONLINT)

$(TOOLS)/node_modules/.bin/pnpm:
	@scripts/need node:nodejs npm
	@echo "Installing pnpm into .tools/"
	npm install --prefix "$(TOOLS)" --no-save --no-package-lock --no-audit --no-fund $(PNPM)
