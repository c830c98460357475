# cli wraps messages, so a pattern must not depend on where the lines break.
expect_sanov_error <- function(code, pattern) {
  error <- testthat::expect_error(code, class = "sanov_error")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

sketch_means <- function(sketch) {
  components <- as.data.frame(sketch)
  testthat::expect_identical(components$lower, components$upper)
  stats::setNames(components$lower, components$name)
}

die_model <- function() {
  model_table(rep(1 / 6, 6))
}

weather_model <- function() {
  matrices <- list(rbind(c(0.7, 0.3), c(0.4, 0.6)), rbind(c(0.5, 0.5), c(0.1, 0.9)))
  model_table(matrices, support = c("dry", "wet"))
}

changes_statistic <- function() {
  statistic(function(from, to) cbind(changed = from != to), order = 1)
}

# A walk that stays put or moves to a neighbour.
banded_matrix <- function(states, stay) {
  from <- c(seq_len(states), seq_len(states - 1L), 2:states)
  to <- c(seq_len(states), 2:states, seq_len(states - 1L))
  moves <- ifelse(from %in% c(1L, states), 1 - stay, (1 - stay) / 2)
  Matrix::sparseMatrix(from, to, x = ifelse(from == to, stay, moves))
}

each_move <- function() {
  statistic(function(from, to) paste0(from, to), order = 1)
}
