source_test_helpers("../testthat", env = environment())
