# Every target installs the R packages that it lacks and writes only under build/.

BUILD := $(CURDIR)/build
VERSION := $(shell sed -n 's/^Version: *//p' DESCRIPTION)
TARBALL := sanov_$(VERSION).tar.gz
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

QUICK := R_MAKEVARS_USER="$(CURDIR)/tools/Makevars"
NEED := $(QUICK) MAKEFLAGS= Rscript tools/install-missing.R
INSTALL = $(QUICK) MAKEFLAGS=-j$(JOBS) PKG_CPPFLAGS="$(VARIANT)" SANITIZE="$(SANITIZE)" R CMD INSTALL
CORE_PACKAGES := testthat withr
TEST_PACKAGES := $(CORE_PACKAGES) callr tibble data.table dbplyr RSQLite Matrix ECOSolveR
TEST_PACKAGES += generics posterior bayesplot bit64 hms survival
# Directories are listed too, so that deleting a file rebuilds the package.
SOURCES := DESCRIPTION NAMESPACE $(shell find R src man inst ! -name '*.o' ! -name '*.so')
CPP_FILES := $(shell find src tests \( -name '*.h' -o -name '*.cpp' \) ! -name RcppExports.cpp)

# Puts the package built in build/$(1) first on the library path of a command.
using = R_LIBS="$(BUILD)/$(1)$${R_LIBS:+:$$R_LIBS}"

# R CMD build copies a whole folder before it ignores anything, so it is given a copy without build/.
copy_to = rm -rf $(1)/sanov && mkdir -p $(1)/sanov && \
  cp -R .Rbuildignore DESCRIPTION LICENSE NAMESPACE NEWS.md README.md R inst man src tests vignettes \
    $(1)/sanov
build_in = $(call copy_to,$(1)) && cd $(1) && MAKEFLAGS=-j$(JOBS) R CMD build --no-manual $(2) sanov

.PHONY: demo suggested test test-wide test-stress test-memory test-races test-engines test-install bench
.PHONY: lint lint-r lint-cpp check site document install imports clean

demo: build/library/.installed
	$(call using,library) Rscript tools/demo.R build/demo

# The newest markovchain needs a newer R than sanov does; without it, its few tests are skipped.
suggested:
	$(NEED) $(TEST_PACKAGES) --optional markovchain

test: build/library/.installed
	$(NEED) $(CORE_PACKAGES)
	$(call using,library) Rscript tools/test.R

# Runs the eight-lane kernel on processors without AVX-512.
test-wide: build/library-wide/.installed
	$(NEED) $(CORE_PACKAGES)
	$(call using,library-wide) Rscript tools/test.R kernels

# Nasty random problems against an oracle. Needs g++'s libquadmath.
PROBLEMS ?= 1000
test-stress: build/library/.installed
	$(NEED) ECOSolveR withr
	$(call using,library) Rscript tests/stress/run.R $(PROBLEMS)

# The sanitizers need g++ on Linux. R itself is built without them, so their libraries are preloaded.
runtimes = $(foreach name,$(1) stdc++,$(shell g++ -print-file-name=lib$(name).so))
sanitized = $(call using,library-$(1)) R CMD env \
  LD_PRELOAD="$(call runtimes,$(2))" "$$(R RHOME)/bin/exec/R" \
  --no-echo --no-restore -f tools/test.R --args

# Every test, under AddressSanitizer and UBSan. R frees nothing at exit, so leaks are not reported.
test-memory: build/library-memory/.installed
	$(NEED) $(TEST_PACKAGES)
	ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 \
	  $(call sanitized,memory,asan ubsan) .

# The tests that start threads, under ThreadSanitizer, whose own thread must not stop a fork.
test-races: build/library-races/.installed
	$(NEED) $(TEST_PACKAGES)
	TSAN_OPTIONS=halt_on_error=1:die_after_fork=0 $(call sanitized,races,tsan) '^threads$$'

# DuckDB and Spark come built from conda-forge, with an R of their own. Needs micromamba and Java 17,
# and a PostgreSQL server's programs in POSTGRES_BIN. The tests start and stop their own server.
POSTGRES_BIN ?= $(shell pg_config --bindir)
ENGINES := $(BUILD)/engines
in_engines = R_LIBS="$(BUILD)/library-engines" micromamba run --prefix "$(ENGINES)"

test-engines: export SPARK_HOME_VERSION := 3.5.5
test-engines: build/library-engines/.installed
	export SPARK_HOME="$$($(in_engines) find_spark_home.py)" POSTGRES_BIN="$(POSTGRES_BIN)" && \
	  $(in_engines) Rscript tools/test.R . tests/engines
	$(in_engines) Rscript tools/test.R '^(statistic-capture|sketch-chunks|db-table|file-sketch|sketch-update)$$'

build/engines/.installed: tests/engines/environment.yml
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix "$(ENGINES)" --file $<
	touch $@

# These tests hardly use the solvers, so the build saves the time that optimising takes.
build/library-engines/.installed: build/$(TARBALL) build/engines/.installed
	mkdir -p $(@D)
	MAKEFLAGS= $(in_engines) Rscript tools/install-missing.R Imports LinkingTo RPostgres
	MAKEFLAGS="-j$(JOBS) CXX17FLAGS=-w" $(in_engines) R CMD INSTALL --no-docs --no-byte-compile \
	  --library=$(@D) $<
	touch $@

# Compiles every dependency from CRAN, which takes a long time. testthat's need libuv's headers.
test-install: build/$(TARBALL)
	$(NEED) withr
	MAKEFLAGS=-j$(JOBS) Rscript tools/test-install.R $< $(TEST_PACKAGES)

bench: build/library/.installed
	$(NEED) abc hbal ebal sampling bench binsmooth estmeansd lme4 metafor nycflights13 $(TEST_PACKAGES)
	$(call using,library) Rscript bench/run.R

lint: lint-r lint-cpp

lint-r: build/library/.installed
	$(NEED) lintr testthat
	$(call using,library) Rscript tools/lint.R

# clang-tidy reads each unit once, as the compiler does. Its analyser follows the files that a unit
# includes only if the unit's path has "UnifiedSource" in it.
TIDY_FILES ?= $(wildcard src/units/*.cpp src/core/kernel/*.cpp) $(filter tests/%.cpp,$(CPP_FILES))
lint-cpp: imports
	clang-format --dry-run --Werror $(CPP_FILES)
	mkdir -p build/UnifiedSource && ln -sf ../../src ../../tests build/UnifiedSource
	includes=$$(Rscript -e 'cat(paste("-isystem", c(R.home("include"), file.path(find.package(c("BH", "Rcpp", "RcppEigen")), "include"))))') && \
	printf '%s\n' $(TIDY_FILES) | xargs -P $(JOBS) -I FILE \
	  clang-tidy --quiet --warnings-as-errors='*' build/UnifiedSource/FILE -- \
	    -std=c++17 -DNDEBUG -Isrc $$includes -idirafter "$$(g++ -print-file-name=include)"

# Needs pandoc, pngquant and qpdf, but neither LaTeX nor the network. R would ask CRAN's web pages whether the
# suggested packages that are not installed are orphaned; an empty list leaves that one check out.
# Local symbols would count towards the installed size. The only note allowed is for suggested
# packages that are missing, as sparklyr is beside Debian's dbplyr.
check: imports
	$(NEED) $(TEST_PACKAGES) knitr rmarkdown --optional markovchain
	rm -rf build/check && mkdir -p build/check/web/packages
	Rscript -e 'saveRDS(cbind(Package = "", Maintainer = ""), "build/check/web/packages/packages.rds")'
	$(call build_in,build/check)
	cd build/check && MAKEFLAGS=-j$(JOBS) _R_CHECK_CRAN_INCOMING_REMOTE_=false \
	  _R_SHLIB_STRIP_=true R_STRIP_SHARED_LIB='strip -S -x' \
	  _R_CHECK_SYSTEM_CLOCK_=false _R_CHECK_FORCE_SUGGESTS_=false R_CRAN_WEB="file://$$PWD" \
	  R CMD check --as-cran --no-manual $(TARBALL)
	! grep -E '^[* ].* (ERROR|WARNING|NOTE)$$' build/check/sanov.Rcheck/00check.log | \
	  grep -v 'package dependencies ... NOTE'

site: build/library/.installed
	$(NEED) pkgdown
	$(call copy_to,build/site-source)
	$(call using,library) Rscript tools/site.R build/site-source/sanov $(BUILD)/site

document: imports
	$(NEED) roxygen2 pkgload
	Rscript -e 'Rcpp::compileAttributes()' \
	  -e 'roxygen2::roxygenise(load_code = function(path) pkgload::load_all(path, compile = FALSE)$$env)'

# The one target that writes elsewhere: into R's own library.
install: build/$(TARBALL)
	$(INSTALL) --strip $<

imports:
	$(NEED) Imports LinkingTo

# Compiling from a tarball means that no stale or unoptimised object in src/ is ever linked.
build/$(TARBALL): $(SOURCES) | imports
	$(call build_in,build,--no-build-vignettes)

build/library-wide/.installed: VARIANT := -DSANOV_EMULATE_AVX512
build/library-memory/.installed: SANITIZE := -fsanitize=address,undefined,float-cast-overflow \
  -UNDEBUG -D_GLIBCXX_ASSERTIONS
build/library-races/.installed: SANITIZE := -fsanitize=thread
build/%/.installed: build/$(TARBALL)
	mkdir -p $(@D)
	$(INSTALL) --library=$(@D) $(if $(SANITIZE),--no-test-load --no-docs) $<
	touch $@

clean:
	rm -rf build
