# A jump that depends on several variables, as x$a > x$b does, lies along no break. So it is found
# on each line of nodes along one axis, and the panel that it crosses there is divided at it.

# `nodes` with a stand-in on such lines, if there is such a jump.
divide_at_jumps <- function(nodes) {
  axes <- if (length(nodes$axes) > 1L) range_axes(nodes$axes)
  axes <- Filter(function(k) !nodes$axes[[k]]$whole, axes)
  if (length(axes) == 0L) {
    return(nodes)
  }
  parts <- which(vapply(nodes$sketch$statistic$parts, is_custom_part, NA))
  found <- lapply(axes, line_jumps, nodes, parts)
  best <- which.max(vapply(found, function(jumps) length(jumps$line), 0L))
  if (length(found[[best]]$line) > 0L) divided_nodes(nodes, axes[[best]], found[[best]]) else nodes
}

# The `field` ("x" or "weight") of each variable at `values` of variable `k`, on these `lines`.
on_lines <- function(nodes, k, values, lines, field = "x") {
  others <- lapply(nodes$rules[-k], `[[`, field)
  places <- matrix_columns(arrayInd(lines, lengths(others)))
  columns <- append(Map(`[`, others, places), list(values), k - 1L)
  new_data_frame(stats::setNames(columns, names(nodes$rules)), length(values))
}

# The `line`, `panel` and `share` of the way along it of each jump within a panel of axis `k`.
line_jumps <- function(k, nodes, parts) {
  axis <- nodes$axes[[k]]
  probe <- function(x, lines) probe_values(nodes, parts, list(on_lines(nodes, k, x, lines)))
  shares <- c(1e-9, 1:5 / 6, 1 - 1e-9)
  places <- panel_points(axis, shares)
  size <- length(places$x)
  lines <- cell_count(nodes$model$space) / length(nodes$rules[[k]]$x)
  values <- matrix(probe(rep(places$x, lines), rep(seq_len(lines), each = size)), size)
  is_within <- diff(places$panel) == 0L
  found <- which(excess_rise(values, places$x) > abs(diff(values)) / 2 & is_within, arr.ind = TRUE)
  gap <- found[, 1L]
  jumps <- list(
    line = (found[, 2L] - 1L) %% lines + 1L, column = (found[, 2L] - 1L) %/% lines + 1L, gap = gap,
    panel = places$panel[gap], share = rep_len(shares, size)[gap],
    to = rep_len(shares, size)[gap + 1L], low = values[found], high = values[-1L, ][found]
  )
  jumps$least <- abs(jumps$high - jumps$low) / 4 + 1e-9 * abs(jumps$low)
  for (round in seq_len(36L)) {
    # A smooth rise shrinks with its interval, and a jump does not.
    jumps <- lapply(jumps, `[`, abs(jumps$high - jumps$low) > jumps$least)
    if (length(jumps$line) == 0L) {
      break
    }
    middle <- (jumps$share + jumps$to) / 2
    value <- probe(panel_map(axis, middle, jumps$panel)$x, jumps$line)
    value <- value[cbind(seq_along(middle), jumps$column)]
    is_above <- abs(jumps$high - value) > abs(value - jumps$low)
    jumps$share[is_above] <- middle[is_above]
    jumps$low[is_above] <- value[is_above]
    jumps$to[!is_above] <- middle[!is_above]
    jumps$high[!is_above] <- value[!is_above]
  }
  lapply(jumps[c("line", "panel", "share")], `[`, !duplicated(jumps$line * size + jumps$gap))
}

divided_nodes <- function(nodes, k, jumps) {
  rule <- nodes$rules[[k]]
  panels <- max(rule$panel)
  count <- panels * cell_count(nodes$model$space) / length(rule$x)
  # Each piece starts at a panel's start or at a jump, and ends where the next starts.
  whole <- c(seq_len(count), (jumps$line - 1) * panels + jumps$panel) - 1
  start <- c(numeric(count), jumps$share)
  sorted <- order(whole, start)
  whole <- rep(whole[sorted], each = rule$size)
  start <- start[sorted]
  end <- c(start[-1L], 0)
  width <- rep(replace(end, end == 0, 1) - start, each = rule$size)
  gauss <- gauss_rule(rule$size)
  share <- rep(start, each = rule$size) + width * (gauss$t + 1) / 2
  places <- panel_map(nodes$axes[[k]], share, whole %% panels + 1)
  lines <- whole %/% panels + 1
  weights <- on_lines(nodes, k, places$slope * width * gauss$weight / 2, lines, "weight")
  nodes$model <- without_nodes(nodes$model)
  on_points(nodes, on_lines(nodes, k, places$x, lines), Reduce(`+`, lapply(weights, log)))
}
