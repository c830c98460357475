# Where the data leave a combination of parameters free, the posterior is a ridge, which has as many
# modes as it is given starts. The adaptive grid follows a ridge, but sampling must be led along it.

is_on_ridge <- function(target, peaks) {
  best <- peaks[which.max(peak_field(peaks, "log_mass"))]
  # Separate modes could lie at one of these distances on each side.
  length(best[[1L]]$z) > 1L && length(ridge_steps(target, best, best, c(2, 3.5, 5))) > 2L
}

# The new modes, nearly as high as the `known`, that are reached from `strides` standard deviations
# along the widest axis of each of `modes`. From an isolated mode, such a climb comes back.
ridge_steps <- function(target, modes, known, strides) {
  climbers <- unlist(lapply(modes, function(mode) {
    places <- mode$z + outer(mode$root[, which.max(colSums(mode$root^2))], c(strides, -strides))
    lapply(matrix_columns(places), new_climber, mode$row, mode$root / 4, 1)
  }), recursive = FALSE)
  reached <- climb(target, climbers, negligible_mode, known)
  highest <- max(peak_field(known, "value"))
  distinct_modes(reached[peak_field(reached, "value") > highest - 8], Inf, known)
}

# The modes of one row, with more along any ridge that they lie on.
follow_ridges <- function(target, modes) {
  most <- most_modes(length(modes[[1L]]$z))
  fresh <- modes
  while (length(fresh) > 0L) {
    fresh <- ridge_steps(target, fresh, modes, 3)
    modes <- c(modes, fresh)
    if (length(modes) > most && length(fresh) > 0L) {
      abort_unsettled("It lies along a ridge that is too thin and curved to sample.")
    }
  }
  modes
}
