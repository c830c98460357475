# Evenly scattered values with no special relation between them, at which to try a user's density.
# They come from Kronecker's sequence, so no random numbers are used.

# A list of `dimensions` vectors, each of `count` numbers between 0 and 1.
kronecker_shares <- function(count, dimensions) {
  lapply(2^(seq_len(dimensions) / (dimensions + 1)), function(step) (step * seq_len(count)) %% 1)
}

# Rows of a model's grid, with values from the ranges of its continuous parameters.
scattered_parameters <- function(model, count) {
  ranges <- continuous_parameters(model)
  shares <- kronecker_shares(count, length(ranges) + 1L)
  at <- take_rows(model$grid, ceiling(shares[[1L]] * nrow(model$grid)))
  at[names(ranges)] <- Map(range_values, ranges, shares[-1L])
  take_rows(at, first_rows(row_ids(at)))
}

# A data frame of `count` points, from a list of ranges and vectors of values.
scattered_points <- function(variables, count) {
  new_data_frame(Map(spread_over, variables, kronecker_shares(count, length(variables))))
}

spread_over <- function(variable, shares) {
  values <- listed_values(variable)
  if (!is.null(values)) {
    return(values[ceiling(shares * length(values))])
  }
  ends <- c(variable$lower, variable$upper)
  x <- if (all(is.finite(ends))) {
    ends[[1L]] + shares * diff(ends)
  } else if (any(is.finite(ends))) {
    ends[is.finite(ends)] + sign(sum(ends)) * stats::qexp(shares, 1 / 8)
  } else {
    stats::qlogis(shares, scale = 4)
  }
  if (isTRUE(variable$whole)) round(x) else x
}

# A variable's values, or NULL if they are too many to list.
listed_values <- function(variable) {
  if (!is_continuous(variable)) {
    variable
  } else if (isTRUE(variable$whole) && variable$upper - variable$lower < 2^10) {
    as.double(seq(variable$lower, variable$upper))
  }
}
