# Counts in bins. Each function fetches the keys of a table's `rows`, a value sanov_v1_0 that stands
# for all those of its bin, and their total weight sanov_copies. Missing values have a row too.

count_by_cell <- function(rows, keys, cell, weight, ...) {
  columns <- c(keys, names(cell))
  totals <- c(sanov_v1_0 = "MIN(sanov_v1_0)", sanov_copies = sprintf("SUM(%s)", weight), ...)
  select_from(add_columns(rows, cell), c(columns, totals), "GROUP BY", toString(columns))
}

# Each break is a short interval, for rounding. All values in one, or between two neighbours, are
# binned alike, so the least can stand for them.
fetch_bins <- function(part, table, weight = "sanov_copies") {
  finite <- is.finite(part$breaks)
  slack <- break_slack(part$breaks)[finite]
  lower <- sql_number(pmax(part$breaks[finite] - slack, -.Machine$double.xmax))
  upper <- sql_number(pmin(part$breaks[finite] + slack, .Machine$double.xmax))
  bisect <- function(first, last) {
    if (first > last) {
      return(sprintf("%d", 2L * first))
    }
    i <- (first + last) %/% 2L
    sprintf(
      "CASE WHEN sanov_v1_0 < %s THEN %s WHEN sanov_v1_0 <= %s THEN %d ELSE %s END",
      lower[[i]], bisect(first, i - 1L), upper[[i]], 2L * i + 1L, bisect(i + 1L, last)
    )
  }
  count <- sum(finite)
  bind_frames(lapply(seq(1L, max(count, 1L), max_query_terms), function(first) {
    last <- min(first + max_query_terms - 1L, count)
    rows <- table$rows
    if (first > 1L) {
      rows <- keep_rows(rows, paste("sanov_v1_0 >", upper[[first - 1L]]))
    }
    if (last < count) {
      rows <- keep_rows(rows, paste("sanov_v1_0 IS NULL OR sanov_v1_0 <=", upper[[last]]))
    }
    cell <- c(sanov_bin = sql_if("sanov_v1_0 IS NULL", "-1", bisect(first, last)))
    fetch_cells(count_by_cell(rows, names(table$keys), cell, weight, greatest_value), table)
  }))
}

greatest_value <- c(sanov_most = "MAX(sanov_v1_0)")

# A value that is infinite or off the support need not be the least of its bin.
fetch_cells <- function(cells, table) {
  columns <- c(names(table$keys), "sanov_v1_0", "sanov_copies", "sanov_most")
  frame <- fetch_rows(select_from(cells, columns))
  clean_observations(list(values = as.double(frame$sanov_most)), table$support, "x")
  frame
}

bind_frames <- function(frames) {
  if (length(frames) == 1L) frames[[1L]] else do.call(vctrs::vec_rbind, frames)
}

# The engine counts in cells that subdivide a histogram's bins at these resolutions in turn, until a
# group's cells either hold one value each or are too many to be kept.
sql_resolutions <- c(10, 21, 32)

# A bin is at most so many cells: whole numbers have their own, and the logarithm may put a value
# next to a power of two on its other side.
cells_in_a_bin <- 4

fetch_histogram_bins <- function(part, table, weight = "sanov_copies") {
  keys <- names(table$keys)
  most <- cells_in_a_bin * part$most + 1
  frame <- NULL
  for (i in seq_along(sql_resolutions)) {
    cell <- sql_histogram_cell(table$rows, sql_resolutions[[i]])
    cells <- count_by_cell(with_exponents(table$rows), keys, cell, weight, greatest_value)
    if (i > 1L) {
      cells <- of_small_groups(cells, keys, 2^diff(sql_resolutions[i - 1:0]), most)
    }
    finer <- fetch_cells(cells, table)
    id <- vctrs::vec_group_id(finer[keys])
    is_settled <- tabulate(id)[id] > most | finer$sanov_v1_0 == finer$sanov_most
    kept <- if (i > 1L) frame[!vctrs::vec_in(frame[keys], finer[keys]), ]
    frame <- bind_frames(drop_null(list(kept, finer)))
    if (all(is_settled, na.rm = TRUE)) {
      break
    }
  }
  frame
}

# Small whole numbers are their own cells, which saves the logarithm. They and infinities have the
# exponent `plain_exponent`. A misplaced exponent only makes the cells finer.
plain_exponent <- 9999L

with_exponents <- function(rows) {
  size <- "ABS(sanov_v1_0)"
  is_plain <- sprintf(
    "(%s < %.0f AND sanov_v1_0 = FLOOR(sanov_v1_0)) OR sanov_v1_0 IS NULL OR %s > %s", size,
    2^sql_resolutions[[1L]], size, sql_number(.Machine$double.xmax)
  )
  log2 <- sprintf("FLOOR(%s(%s) / %s - 1e-9)", sql_log_name(rows), size, sql_number(log(2)))
  add_columns(rows, sanov_power = sql_if(is_plain, sql_double(plain_exponent, rows), log2))
}

sql_histogram_cell <- function(rows, resolution) {
  is_plain <- paste("sanov_power =", plain_exponent)
  power <- sql_if("sanov_power < -1022", "-1022", "sanov_power")
  position <- sprintf("sanov_v1_0 / POWER(%s, %s)", sql_double("2", rows), power)
  scale <- sql_number(2^resolution)
  c(
    sanov_bin = sprintf(
      "CASE WHEN %s THEN sanov_v1_0 * %s ELSE FLOOR(%s * %s) END", is_plain, scale, position, scale
    ),
    sanov_kind = sprintf("2 * sanov_power + %s", sql_if("sanov_v1_0 = FLOOR(sanov_v1_0)", "1"))
  )
}

# The cells of those groups that had no more than `most` when they were `factor` times as wide.
of_small_groups <- function(cells, keys, factor, most) {
  partition <- if (length(keys) > 0L) paste("PARTITION BY", toString(keys))
  wider <- sprintf("sanov_kind, FLOOR(sanov_bin / %s)", sql_number(factor))
  cells <- add_columns(
    cells, sanov_rank = paste("DENSE_RANK() OVER (", partition, "ORDER BY", wider, ")")
  )
  cells <- add_columns(cells, sanov_cells = paste("MAX(sanov_rank) OVER (", partition, ")"))
  keep_rows(cells, paste("sanov_cells <=", most))
}
