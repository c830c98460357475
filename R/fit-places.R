# A user's density may have a narrow peak anywhere, so its quadrature is shown where the data lie.

# For one variable and for several, where each place costs far more.
most_places <- c(64L, 16L)

is_user_density <- function(model) {
  .subset2(model, "kind") == "function" && .subset2(model, "order") == 0L && needs_nodes(model)
}

# The `terms` of some `samples`, each with its `places` if the model needs them.
add_places <- function(terms, samples, model) {
  if (!is_user_density(model)) {
    return(terms)
  }
  Map(function(term, data) {
    term$places <- if (!inherits(data, "sanov_sketch")) {
      term[["points"]]
    } else if (is_continuous(model$space$support)) {
      sketch_places(data)
    }
    term
  }, terms, samples)
}

# `model` with some of the places of these terms.
with_places <- function(model, terms) {
  places <- if (is_user_density(model)) drop_null(lapply(terms, `[[`, "places"))
  if (length(places) > 0L) {
    model$places <- spread_places(bind_points(unname(places)))
  }
  model
}

# A fit's model, with the places that its quadrature was shown.
model_near_data <- function(fit) {
  model <- fit$model
  if (is_user_density(model)) with_places(model, sample_terms(fit$data, model)) else model
}

# For each variable, half are even in rank and half in distance, which finds small remote groups.
spread_places <- function(points) {
  variables <- Filter(is.numeric, variables_of(points))
  most <- most_places[[1L + is.data.frame(points)]]
  if (NROW(points) <= most) {
    return(points)
  }
  shares <- seq(0, 1, length.out = most %/% (2L * length(variables)))
  rows <- lapply(variables, function(x) {
    sorted <- order(x)
    x <- x[sorted]
    even <- x[[1L]] * (1 - shares) + x[[length(x)]] * shares
    ranks <- findInterval(even, x, all.inside = TRUE)
    ranks <- ranks + (x[ranks + 1L] - even < even - x[ranks])
    sorted[c(ranks, round(1 + shares * (length(x) - 1)))]
  })
  take_rows(points, unique(unlist(rows)))
}

# What a sketch of one variable says of where its data lie: figures, edges, and the mean and SD.
sketch_places <- function(sketch) {
  moments <- known_moments(sketch)
  places <- c(
    if (has_summary(sketch)) summary_places(summary_figures(sketch)),
    unlist(lapply(sketch$statistic$parts, `[[`, "breaks")),
    moments$mean, moments$mean + c(-1, 1) * moments$sd
  )
  as.double(places[is.finite(places)])
}

summary_places <- function(figures) {
  middles <- (figures$lower + figures$upper) / 2
  c(middles[!names(middles) %in% c("sd", "iqr")], middles["mean"] + c(-1, 1) * middles["sd"])
}
