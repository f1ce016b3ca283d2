GOLANGCI_LINT_VERSION := v2.16.0
GOLANGCI_LINT := .cache/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
SAMPLE := customer-country
SAMPLE_FOLDER := .cache/$(SAMPLE)
SAMPLE_PROJECT := $(SAMPLE_FOLDER)/$(SAMPLE).sluice.json

.PHONY: build run install uninstall package package-windows docs bench test race lint system-packages test-packages

build: system-packages
	go build -o bin/ ./cmd/sluice ./cmd/sluice-designer

# The sample is set up once, so that changes made to it in the designer are kept.
run: build
	test -e $(SAMPLE_PROJECT) || bin/sluice sample $(SAMPLE) $(SAMPLE_FOLDER)
	bin/sluice-designer $(SAMPLE_PROJECT)

# PREFIX is ~/.local, or /usr/local for root, unless it is given.
install: system-packages
	.ci/package install $(if $(PREFIX),"$(PREFIX)")

uninstall:
	.ci/package install --remove $(if $(PREFIX),"$(PREFIX)")

package:
	@.ci/system-packages package
	.ci/package linux

package-windows:
	@.ci/system-packages windows
	.ci/package windows

# Rewrites docs/components.md and docs/schema from the kinds' specs.
docs:
	go test ./engine/reference -run TestDocsAreCurrent -count 1 -update

# BENCH takes options and workloads; see docs/performance.md.
bench: system-packages
	go build -o bin/ ./cmd/sluice ./cmd/sluice-bench
	bin/sluice-bench $(BENCH)

# go test hides the output of tests that skip, so the notice comes from here, and last.
test: test-packages
	go test ./...
	@test -n "$$SLUICE_TEST_SQLSERVER" || printf '%s\n' '' \
	  '************************************************************************' \
	  '*  SQL SERVER WAS NOT TESTED, because SLUICE_TEST_SQLSERVER is unset.  *' \
	  '*  See docs/testing.md.                                                *' \
	  '************************************************************************' >&2

race: test-packages
	go test -race ./engine/... ./project/... ./cmd/sluice

# Of the code for Windows it checks what needs no cross-compiler. make package-windows builds it all.
lint: system-packages $(GOLANGCI_LINT)
	go vet ./...
	GOOS=windows go vet ./project/...
	GOOS=windows go vet cmd/sluice/terminal_windows.go
	GOOS=windows go build ./engine/control/process
	$(GOLANGCI_LINT) run

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

system-packages:
	@.ci/system-packages

test-packages:
	@.ci/system-packages test
