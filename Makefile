TOOLS    ?= .tools
STACK    ?= datalookup
FUZZTIME ?= 30s
SHA256   ?= sha256sum

# Further parameters of macro-template.yaml, as KEY=VALUE words.
PARAMETERS ?=

CONDA_PACKAGES := moto=5.1.22 flask=3.1.3 flask-cors=6.0.2 awscli=2.36.47 cfn-lint=1.47.1 aws-sam-translator=1.108.0
LINT_PACKAGE   := golangci-lint=2.12.2
TOFU_PACKAGES  := opentofu=1.11.5 terraform-provider-aws=6.46.0
RIE_PACKAGE    := github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d
SPEC_VERSION   := 0.1.239
PLATFORMS      := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

tools_dir  := $(abspath $(TOOLS))
go_flags    = -trimpath -ldflags '-s -w'
go_build    = CGO_ENABLED=0 go build $(go_flags)
lambda_zip := bin/datalookup-lambda.zip

.PHONY: build test test-race demo test-integration test-aws tools bench bench-opentofu fuzz lint catalog lambda bundle deploy install dist clean

build:
	$(go_build) -o bin/datalookup ./cmd/datalookup
	$(go_build) -tags lambda.norpc -o bin/bootstrap ./cmd/bootstrap

# No test may ask the instance metadata service for credentials.
test test-race test-integration bench bench-opentofu fuzz: export AWS_EC2_METADATA_DISABLED := true

# With the flags of the build, these share its compiled EC2 client, which takes over a minute.
lint test test-integration bench bench-opentofu: export GOFLAGS += -trimpath
lint test test-integration bench bench-opentofu: export CGO_ENABLED := 0

# make lint runs go vet, which would otherwise analyse the whole SDK here first.
test:
	go test -vet=off -timeout 30m ./...

# The race detector needs a C compiler, and compiles the SDK again. -short leaves out the public data sets.
test-race:
	CGO_ENABLED=1 go test -trimpath -race -short -vet=off -timeout 30m ./...

demo: build
	bin/datalookup preview examples/vpc/template.yaml --snapshot examples/snapshot.yaml
	bin/datalookup render examples/vpc/template.yaml --snapshot examples/snapshot.yaml

test-integration: build tools
	PATH="$(tools_dir)/bin:$(tools_dir)/conda/bin:$$PATH" go test -tags integration -count=1 -timeout 30m ./test/integration/...

# This one uses a real account, and refuses unless DATALOOKUP_TEST_ACCOUNT names it. See docs/status.md.
test-aws: lambda
	$(go_build) -o bin/acceptance ./test/acceptance
	bin/acceptance $(lambda_zip)

tools: $(tools_dir)/conda/bin/moto_server $(tools_dir)/bin/aws-lambda-rie

$(tools_dir)/conda/bin/moto_server:
	micromamba create --yes --quiet --prefix $(tools_dir)/conda --override-channels --channel conda-forge $(CONDA_PACKAGES)

$(tools_dir)/bin/aws-lambda-rie:
	GOBIN=$(tools_dir)/bin go install $(RIE_PACKAGE)

$(tools_dir)/lint/bin/golangci-lint:
	micromamba create --yes --quiet --prefix $(tools_dir)/lint --override-channels --channel conda-forge $(LINT_PACKAGE)

$(tools_dir)/tofu/bin/tofu:
	micromamba create --yes --quiet --prefix $(tools_dir)/tofu --override-channels --channel conda-forge $(TOFU_PACKAGES)

# These wait for the fake's rate limits and retries, which is slow and varies little.
slow_benchmarks := Throttled|Faults|SharedLimit|Wide|DiffAll|OtherStacks

bench: build lambda
	go test -run '^$$' -bench . -skip '$(slow_benchmarks)' -benchtime 5x ./test/bench
	go test -run '^$$' -bench '$(slow_benchmarks)' -benchtime 1x ./test/bench

bench-opentofu: build $(tools_dir)/tofu/bin/tofu
	OPENTOFU_PREFIX=$(tools_dir)/tofu go test -run '^$$' -bench 'Standard|OpenTofu/standard' -benchtime 9x ./test/bench
	OPENTOFU_PREFIX=$(tools_dir)/tofu go test -run '^$$' -bench 'Wide|OpenTofu/wide' -benchtime 1x ./test/bench

# go test fuzzes one target at a time. Unbounded, shrinking a large input would take all of FUZZTIME.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		targets=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$targets" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$package; \
		done; \
	done

# A cached finding names its file by its full path, and loses its nolint comment once that checkout is deleted.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: $(tools_dir)/lint/bin/golangci-lint
	go vet -tags integration ./...
	$< run --build-tags integration ./...

catalog:
	$(if $(SCHEMAS),,$(error Name AWS's schemas: make catalog SCHEMAS=CloudformationSchema.zip))
	mkdir -p $(tools_dir)
	npm pack --silent --pack-destination $(tools_dir) @aws-cdk/aws-service-spec@$(SPEC_VERSION)
	go run ./internal/catalog/generate $(SCHEMAS) $(tools_dir)/aws-cdk-aws-service-spec-$(SPEC_VERSION).tgz internal/catalog/data

lambda:
	GOOS=linux GOARCH=arm64 $(go_build) -tags lambda.norpc -o bin/lambda/bootstrap ./cmd/bootstrap
	go run github.com/aws/aws-lambda-go/cmd/build-lambda-zip -o $(lambda_zip) bin/lambda/bootstrap

# CloudFormation updates the code only when the key changes, so the key is a hash of the zip.
deploy: key = datalookup/$(shell git hash-object $(lambda_zip)).zip
deploy: lambda
	$(if $(BUCKET),,$(error Name an S3 bucket in the target region: make deploy BUCKET=my-bucket))
	aws s3 cp --only-show-errors $(lambda_zip) s3://$(BUCKET)/$(key)
	aws cloudformation deploy --template-file macro-template.yaml --stack-name $(STACK) \
		--capabilities CAPABILITY_IAM --no-fail-on-empty-changeset \
		--parameter-overrides CodeBucket=$(BUCKET) CodeKey=$(key) $(PARAMETERS)

# A command that is built with the tag "bundled" carries this copy of the zip.
bundle: lambda
	cp $(lambda_zip) internal/install/bundle/function.zip

install: bundle
	$(if $(PREFIX),GOBIN="$(abspath $(PREFIX))/bin") CGO_ENABLED=0 go install $(go_flags) -tags bundled ./cmd/datalookup

# Where there is no sha256sum, give SHA256='shasum -a 256'.
dist: bundle
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		export GOOS=$${platform%-*} GOARCH=$${platform#*-}; \
		$(go_build) -tags bundled -o dist/datalookup-$$platform$$(go env GOEXE) ./cmd/datalookup; \
	done
	cp $(lambda_zip) macro-template.yaml NOTICE dist/
	cd dist && $(SHA256) * > SHA256SUMS

clean:
	rm -rf bin dist internal/install/bundle/function.zip
