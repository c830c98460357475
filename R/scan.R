# Long vectors are reduced by one pass in the core, which allocates nothing for each value. These
# functions return NULL where that does not apply, and the data are then read in chunks.

add_scanned <- function(sketch, x, settings) {
  x <- single_variable(x, settings$column)
  if (is.null(x) || settings$forget < 1 || !is.null(settings$weights)) {
    return(NULL)
  }
  settings$column <- NULL
  order <- sketch$statistic$order
  support <- sketch_support(sketch)
  points <- if (is_finite_support(support)) NROW(support)^(order + 1) else 0
  distinct <- core_distinct(x, order + 1L, min(order, 1L), min(2^13 + 2 * points, 2^18))
  if (is.null(distinct)) {
    if (order == 0L) add_summed(sketch, x, settings)
  } else if (order == 0L) {
    settings$weights <- distinct$count
    add_chunk(sketch, x[distinct$first], settings)
  } else {
    add_windows(sketch, x, distinct, settings)
  }
}

single_variable <- function(x, column) {
  if (is.data.frame(x)) {
    column <- if (is.null(column)) names(x) else column
    x <- if (length(column) == 1L) x[[column]]
  } else if (!is.null(column) && !identical(column, colnames(x))) {
    x <- NULL
  }
  if (typeof(x) %in% c("double", "integer", "logical", "character") && NCOL(x) == 1L) x
}

# The first step is read as usual, and joins the sketch's tail. `windows` are all the later ones.
add_windows <- function(sketch, x, windows, settings) {
  order <- sketch$statistic$order
  head <- seq_len(order + 1L)
  rows <- outer(windows$first, 0:order, `-`)
  last <- length(x) - order:0
  data <- read_values(x[c(rows, head)], NULL, NULL, "x")
  data <- clean_observations(data, sketch_support(sketch), "x")
  if (data$missing > 0) {
    return(NULL)
  }
  sketch <- add_chunk(sketch, x[head], settings)
  batch <- read_observations(x[last], order, sketch_support(sketch), settings)
  batch$steps <- unname(split(data$values[seq_along(rows)], col(rows)))
  batch$weights <- windows$count
  batch$n <- batch$squares <- sum(windows$count)
  batch$ends$starts <- list(count = double())
  batch$resumed <- new_tally(as.list(rev(data$values)[seq_len(order)]))
  batch$tails <- join_tails(sketch$tails, batch$tails)
  add_batch(sketch, batch, summarise_steps(sketch, batch))
}

# For continuous data, if every part is a linear form.
add_summed <- function(sketch, x, settings) {
  forms <- lapply(sketch$statistic$parts, linear_form)
  support <- sketch_support(sketch)
  is_summable <- vapply(forms, function(form) isFALSE(form$is_whole), NA)
  if (!all(is_summable, is.double(x), oldClass(x) %in% c("ts", "AsIs"), is_continuous(support))) {
    return(NULL)
  }
  sums <- lapply(forms, function(form) {
    limits <- c(max(form$limits[[1L]], support$lower), min(form$limits[[2L]], support$upper))
    form_means(form, x, limits)
  })
  if (any(lengths(sums) == 0L)) {
    return(NULL)
  }
  n <- sums[[1L]][[1L]]
  gaps <- if (settings$missing == "ignore") 0 else length(x) - n
  batch <- list(n = n, gaps = gaps, missing = length(x) - n - gaps, squares = n + gaps, age = 0)
  add_batch(sketch, batch, lapply(sums, function(sum) exact_fact(sum[-1L])))
}
