whole_line <- function() {
  continuous(-Inf, Inf)
}

# The total variation between a grid fit and the posterior of `log_likelihood`, a function of the
# parameters by name.
variation_from <- function(fit, log_likelihood) {
  table <- as.data.frame(fit)
  exact <- do.call(mapply, c(log_likelihood, table[names(formals(log_likelihood))]))
  exact <- exp(exact - max(exact))
  sum(abs(table$posterior - exact / sum(exact))) / 2
}

# A grid that spans a posterior of spread `size / sqrt(n)`.
grid_about <- function(centre, size, n, count = 9L) {
  centre + size * min(3 / sqrt(n), 0.7) * seq(-1, 1, length.out = count)
}
