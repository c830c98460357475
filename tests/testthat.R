library(testthat)
library(sanov)

test_check("sanov")
