# make run [URL=...] [FLAGS=...]   check the sample site, or yours
# make test                        run every test
# make lint                        golangci-lint and go vet, and cross-compile
# make bench                       measure speed and memory
# make dist                        build the archives and npm tarballs into dist/

TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

.PHONY: run build browser test lint bench dist

# The URL travels in the environment as typed, so that neither make nor the shell reads its & or $.
run: export CHECKED_URL := $(value URL)
run: browser
	@if [ -n "$$CHECKED_URL" ]; then bin/botscent check "$$CHECKED_URL" $(FLAGS); else bin/botscent demo $(FLAGS); fi

build:
	CGO_ENABLED=0 go build -o bin/botscent ./cmd/botscent

# The headless shell takes under half of full Chrome's time. Where it cannot be installed, any browser will do.
browser: build
	@scripts/need chromium-headless-shell || ! bin/botscent doctor | grep -q 'browser  *none found'

# One package at a time: the pages in e2e/ have two real seconds, and need the processor in them.
test: browser $(TOOLS)/actionlint
	@scripts/need chromium gcc git nginx:nginx-light varnishd:varnish ps:procps node:nodejs npm
	PATH="$(TOOLS):$$PATH" go test -race -count=1 -p 1 -parallel 3 -timeout 40m ./...

lint: $(TOOLS)/golangci-lint
	$(TOOLS)/golangci-lint run ./...
	go vet ./...
	for system in darwin windows; do CGO_ENABLED=0 GOOS=$$system go build -o /dev/null ./cmd/botscent || exit; done

bench: build
	@scripts/need chromium chromium-headless-shell curl git
	go run ./bench bin/botscent chromium chromium-headless-shell
	go test -run '^$$' -bench 'BenchmarkScan|BenchmarkTrace' -benchtime 5x ./projectscan

dist:
	go run ./packaging -out dist

$(TOOLS)/golangci-lint:
	@echo "Installing golangci-lint into .tools/"
	GOBIN="$(TOOLS)" go install $(GOLANGCI_LINT)

$(TOOLS)/actionlint:
	@echo "Installing actionlint into .tools/"
	GOBIN="$(TOOLS)" go install $(ACTIONLINT)
