# In with(x, a * b), `a` may be a column of the data or a variable outside. A function is captured
# before any data are seen, so it keeps every such variable. Once the columns are known, those that
# they mask are dropped: they have no effect, and may well be a copy of the data.

# These look up the names in their other arguments among the columns of their data.
masking_calls <- list(
  with = function(data, ...) NULL, within = function(data, ...) NULL,
  transform = function(`_data`, ...) NULL, # nolint: object_name_linter.
  mutate = function(.data, ...) NULL, transmute = function(.data, ...) NULL,
  model.matrix = function(object, data, ...) NULL, model.frame = function(formula, data, ...) NULL
)

# Sketches of one kind of data, less the variables that its columns mask.
without_masked_variables <- function(sketches) {
  has_function <- function(sketch) any(vapply(sketch$statistic$parts, holds_function, NA))
  if (!has_function(sketches[[1L]])) {
    return(sketches)
  }
  columns <- unique(unlist(lapply(sketches, data_columns)))
  lapply(sketches, function(sketch) {
    sketch$statistic$parts <- lapply(sketch$statistic$parts, function(part) {
      without_masked(part, c(columns, support_columns(part)))
    })
    sketch
  })
}

data_columns <- function(sketch) {
  unlist(lapply(sketch$facts, function(fact) colnames(fact$prototype)))
}

support_columns <- function(part) {
  support <- part[["space"]]$support
  if (inherits(support, c("data.frame", "sanov_region"))) names(support)
}

captured_names <- function(definition) {
  unlist(lapply(definition$functions, function(f) c(names(f$values), names(f$packages))))
}

without_masked <- function(part, columns) {
  if (length(columns) > 0L && any(columns %in% captured_names(part[["definition"]]))) {
    part$definition <- rewrite_definition(part$definition, function(f) drop_masked(f, columns))
  }
  part
}

drop_masked <- function(described, columns) {
  if (!is.call(described$body)) {
    return(described)
  }
  frames <- setdiff(names(described$formals), rebound_names(described$body))
  body <- hide_columns(described$body, columns, frames)
  needed <- names(free_names(as.function(c(described$formals, list(body)))))
  masked <- setdiff(intersect(columns, all.vars(described$body)), needed)
  for (field in c("values", "packages")) {
    described[[field]] <- described[[field]][!names(described[[field]]) %in% masked]
  }
  described
}

# `code` with a placeholder for each name that is looked up among the `columns` of one of `frames`.
hide_columns <- function(code, columns, frames, is_masked = FALSE) {
  if (is.name(code)) {
    return(if (is_masked && as.character(code) %in% columns) quote(.column) else code)
  }
  if (!is.call(code) || is_injection(code)) {
    return(code)
  }
  code <- unpipe(code)
  is_masked <- is_masked || any(masking_frame(code) %in% frames)
  pieces <- as.list(code)
  # A column never masks a function.
  inner <- seq_along(pieces) > 1L | is.call(pieces[[1L]])
  pieces[inner] <- lapply(pieces[inner], hide_columns, columns, frames, is_masked)
  as.call(pieces)
}

# dplyr evaluates !!a outside the mask.
is_injection <- function(code) {
  rlang::is_call(code, "!", n = 1L) && rlang::is_call(code[[2L]], "!")
}

unpipe <- function(code) {
  if (!rlang::is_call(code, "%>%", n = 2L) || !rlang::is_call(code[[3L]], names(masking_calls))) {
    return(code)
  }
  piped <- as.list(code[[3L]])
  if ("." %in% all.vars(code[[3L]])) code else as.call(c(piped[1L], code[[2L]], piped[-1L]))
}

# The name of the variable whose columns a call, or a chain of them, brings into scope. Else NULL.
masking_frame <- function(code) {
  code <- unpipe(code)
  if (!rlang::is_call(code, names(masking_calls)) || "..." %in% all.vars(code)) {
    return(NULL)
  }
  signature <- masking_calls[[rlang::call_name(code)]]
  argument <- intersect(names(formals(signature)), c("data", "_data", ".data"))
  data <- match.call(signature, code)[[argument]]
  if (is.name(data)) as.character(data) else masking_frame(data)
}

# The names that may no longer stand for the data. `x <- transform(x, ...)` and `x$a <- ...` keep
# every column.
rebound_names <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  own <- if (rlang::is_call(code, c("<-", "<<-", "=", "for")) && is.name(code[[2L]])) {
    setdiff(as.character(code[[2L]]), masking_frame(code[[3L]]))
  } else if (rlang::is_call(code, "function")) {
    names(code[[2L]])
  }
  c(own, unlist(lapply(as.list(code), rebound_names)))
}
