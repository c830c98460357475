# R, DuckDB and Spark for `make test-engines`, already built. Spark also needs Java 17.
channels:
  - conda-forge
dependencies:
  - make
  - pyspark=3.5.5
  - r-base=4.5
  - r-codetools
  - r-dbplyr=2.5
  - r-duckdb
  - r-ggplot2
  - r-jsonlite
  - r-rcpp
  - r-rcppeigen
  - r-rsqlite
  - r-sparklyr
  - r-testthat
  - r-withr
