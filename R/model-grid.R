# The geometry of a parameter grid: a data frame with a row for each value.

numeric_parameters <- function(grid) {
  names(grid)[vapply(grid, is.numeric, NA)]
}

# The grid without the continuous parameters.
listed_grid <- function(model) {
  listed <- !names(model$grid) %in% names(continuous_parameters(model))
  new_data_frame(unclass(model$grid)[listed], nrow(model$grid))
}

# The parameter values at rows of the grid and of `u`, the unit box of the continuous parameters.
box_values <- function(model, u, row) {
  ranges <- continuous_parameters(model)
  columns <- lapply(unclass(model$grid), `[`, row)
  for (j in seq_along(ranges)) {
    columns[[names(ranges)[j]]] <- range_values(ranges[[j]], u[, j])
  }
  new_data_frame(columns, length(row))
}

# What the core needs to choose a walk in which neighbours follow each other.
grid_coordinates <- function(grid) {
  columns <- unclass(grid)
  for (j in seq_along(columns)) {
    if (!is.numeric(columns[[j]])) {
      columns[[j]] <- match(columns[[j]], unique(columns[[j]]))
    }
  }
  coordinates <- as.double(c(columns, recursive = TRUE, use.names = FALSE))
  dim(coordinates) <- c(.row_names_info(grid, 2L), length(columns))
  coordinates
}

describe_row <- function(grid, row) {
  parameter_labels(grid[row, , drop = FALSE])
}

# The distinct values of a parameter, numbers in increasing order, the total weight of each, and the
# `places` of the column among them.
marginal <- function(column, weight) {
  value <- unique(column)
  if (is.numeric(value)) {
    value <- sort(value)
  }
  places <- match(column, value)
  list(value = value, weight = sum_by(weight, places, length(value)), places = places)
}

# Whether numbers are spread much more evenly on a log scale than on their own.
is_log_spaced <- function(column) {
  value <- if (is.numeric(column)) sort(unique(column))
  if (length(value) < 3 || value[1] <= 0) {
    return(FALSE)
  }
  unevenness <- function(gaps) stats::sd(gaps) / mean(gaps)
  even_linear <- unevenness(diff(value))
  even_linear > 1e-6 && unevenness(diff(log(value))) < even_linear / 4
}

# The width of the cell around each element of `column`. Cells meet halfway, on the log scale for a
# log-spaced grid, and the outer ones are symmetric, so that an even grid has equal cells.
cell_widths <- function(column) {
  value <- sort(unique(column))
  if (length(value) == 1) {
    return(rep(1, length(column)))
  }
  logarithmic <- is_log_spaced(value)
  gaps <- diff(if (logarithmic) log(value) else value)
  width <- (c(gaps[1], gaps) + c(gaps, gaps[length(gaps)])) / 2
  (if (logarithmic) width * value else width)[match(column, value)]
}

is_crossed <- function(grid) {
  nrow(grid) == prod(lengths(lapply(grid, unique)))
}

# Only a crossed grid has cells: scattered values are taken as the only ones possible.
cell_volumes <- function(grid) {
  if (!is_crossed(grid)) {
    return(1)
  }
  relative_widths <- lapply(grid[numeric_parameters(grid)], function(column) {
    width <- cell_widths(column)
    width / max(width)
  })
  Reduce(`*`, relative_widths, 1)
}

# The rows next below and next above `row` along one parameter, with the others held.
grid_neighbours <- function(grid, row, name) {
  held <- lapply(grid[names(grid) != name], function(column) column == column[row])
  in_line <- which(Reduce(`&`, held, rep(TRUE, nrow(grid))))
  in_line <- in_line[order(grid[[name]][in_line])]
  in_line[abs(seq_along(in_line) - match(row, in_line)) == 1]
}
