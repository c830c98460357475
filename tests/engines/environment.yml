# R, DuckDB and Spark for `make test-engines`, already built, and what RPostgres is compiled against.
# Spark also needs Java 17.
channels:
  - conda-forge
dependencies:
  - libpq
  - make
  - pkg-config
  - pyspark=3.5.5
  - r-base=4.5
  - r-bh
  - r-bit64
  - r-codetools
  - r-cpp11
  - r-dbplyr=2.5
  - r-duckdb
  - r-ggplot2
  - r-hms
  - r-jsonlite
  - r-lubridate
  - r-pool
  - r-rcpp
  - r-rcppeigen
  - r-reformulas
  - r-rsqlite
  - r-sparklyr
  - r-testthat
  - r-withr
