# Compares what two sketches know, each number on its own, whatever settings they keep for later.
expect_same_sketch <- function(actual, expected, tolerance = 1e-12) {
  known <- function(sketch) {
    components <- as.data.frame(sketch)
    rapply(how = "replace", classes = "numeric", f = as.list, list(
      counts = c(nobs(sketch), sketch$gaps, sketch$missing, sketch$squares), ends = sketch$ends,
      name = components$name, lower = components$lower, upper = components$upper
    ))
  }
  testthat::expect_equal(known(actual), known(expected), tolerance = tolerance)
}

# Feeds `x` to an empty sketch, cut before each of `cuts`.
sketch_in_chunks <- function(x, cuts, ...) {
  chunks <- split(x, cumsum(seq_len(NROW(x)) %in% cuts))
  Reduce(update, chunks, sketch(NULL, ...))
}

with_gaps <- function(x, count) {
  replace(x, sample(length(x), count), NA)
}

stream_settings <- expand.grid(
  forget = c(1, 0.9), missing = c("ignore", "worst_case"), stringsAsFactors = FALSE
)

three_state_model <- function(order = 1) {
  last <- function(from) as.matrix(from)[, 1]
  model_markov(
    function(from, to, a) a * (last(from) == to) + to / 3, list(a = c(-1, 0, 0.5, 2)), 1:3, order
  )
}

# Visits of five patients, with gaps in time and in the values, in order of time.
panel_data <- function(days = 30) {
  visits <- expand.grid(id = paste("patient", 1:5), day = seq_len(days), stringsAsFactors = FALSE)
  visits$state <- with_gaps(as.double(sample(3, nrow(visits), TRUE)), days %/% 3)
  visits$copies <- match(visits$id, unique(visits$id)) %% 3
  visits[-sample(nrow(visits), days %/% 3), ]
}

through_file <- function(sketch, statistic = NULL) {
  path <- withr::local_tempfile()
  write_sketch(sketch, path)
  read_sketch(path, statistic)
}
