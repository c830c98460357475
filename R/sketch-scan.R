# Long vectors are reduced by one pass in the core, which allocates nothing for each value. These
# functions return NULL where that does not apply, and the data are then read in chunks.

add_scanned <- function(sketch, x, settings) {
  x <- single_variable(x, settings$column)
  is_plain <- !any(c("weights", "order_by", "group_by") %in% names(settings))
  if (is.null(x) || settings$forget < 1 || !is_plain) {
    return(NULL)
  }
  settings$column <- NULL
  order <- sketch$statistic$order
  distinct <- distinct_windows(x, order, sketch_support(sketch), skip = min(order, 1L))
  if (is.null(distinct)) {
    if (order == 0L) add_summed(sketch, x, settings)
  } else if (order == 0L) {
    settings$weights <- distinct$count
    add_chunk(sketch, x[distinct$first], settings)
  } else {
    add_windows(sketch, x, distinct, settings)
  }
}

distinct_windows <- function(x, order, support, skip = 0L) {
  points <- if (is_finite_support(support)) NROW(support)^(order + 1) else 0
  core_distinct(x, order + 1L, skip, min(2^13 + 2 * points, 2^18))
}

# The `steps`, `weights`, `n` and `missing` of read_observations(), in any order.
count_observations <- function(x, order, support, arg) {
  check_ungrouped(x, NULL, arg)
  load_classes(x)
  values <- if (is_long(x)) single_variable(x, NULL)
  check_length(values, arg)
  windows <- if (!is.null(values)) distinct_windows(values, order, support)
  if (is.null(windows)) {
    return(read_observations(x, order, support, arg = arg))
  }
  rows <- outer(windows$first, 0:order, `-`)
  data <- clean_observations(read_values(values[c(rows)], NULL, NULL, arg), support, arg)
  is_missing <- matrix(data$is_missing, nrow(rows))
  whole <- rowSums(is_missing) == 0L
  steps <- lapply(unname(split(data$values, col(rows))), `[`, whole)
  # Each value ends one window, except for those that only begin the first.
  missing <- sum(windows$count[is_missing[, 1L]], is_missing[1L, -1L])
  new_observations(steps, windows$count[whole], missing)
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
  batch$ends$paths <- batch$tails$origin <- batch$tails$steps <- NULL
  if (keeps_paths(sketch$tails, settings)) {
    own <- which(sketch$tails$key == "")
    open <- open_in_tails(sketch$tails, max(own), order)
    batch$ends$paths <- extend_paths(open, batch$open$finishes, batch$n)
    batch$tails$origin <- take_rows(sketch$tails$origin, own)
    batch$tails$steps <- sketch$tails$steps[own] + batch$n
  }
  batch$tails <- join_tails(sketch$tails, batch$tails)
  add_batch(sketch, batch, summarise_steps(sketch, batch))
}

# For continuous data, if every part is moments or a linear form.
add_summed <- function(sketch, x, settings) {
  support <- sketch_support(sketch)
  is_range <- is.null(support) || (is_continuous(support) && !isTRUE(support$whole))
  if (!all(is.double(x), oldClass(x) %in% c("ts", "AsIs"), is_range)) {
    return(NULL)
  }
  limits <- c(max(support$lower, -Inf), min(support$upper, Inf))
  sums <- list()
  for (part in sketch$statistic$parts) {
    sum <- (if (part$kind == "moments") sum_moments else sum_form)(part, x, limits)
    if (is.null(sum)) {
      return(NULL)
    }
    sums <- c(sums, list(sum))
  }
  n <- sums[[1L]]$n
  gaps <- if (settings$missing == "ignore") 0 else length(x) - n
  batch <- list(n = n, gaps = gaps, missing = length(x) - n - gaps, squares = n + gaps, age = 0)
  add_batch(sketch, batch, lapply(sums, `[[`, "fact"))
}

sum_form <- function(part, x, limits) {
  form <- linear_form(part)
  means <- if (isFALSE(form$is_whole)) form_means(form, x, clamp(form$limits, limits))
  if (!is.null(means)) list(n = means[[1L]], fact = exact_fact(means[-1L]))
}
