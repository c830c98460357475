# The form in which captured functions (see statistic-capture.R) are compared and digested. It
# leaves out what depends on the session that made them rather than on what the user wrote.

canonical_definition <- function(definition) {
  rewrite_definition(definition, canonical_function, canonical_value)
}

# A definition with each function and each value rewritten. It has only what its root still reaches,
# numbered as capture_function() would.
rewrite_definition <- function(definition, rewrite_function, rewrite_value = identity) {
  reached <- integer()
  functions <- list()
  visit <- function(value) {
    if (!inherits(value, "sanov_helper")) {
      return(map_contents(rewrite_value(value), visit))
    }
    index <- match(unclass(value), reached)
    if (is.na(index)) {
      index <- length(reached) + 1L
      reached[[index]] <<- unclass(value)
      described <- rewrite_function(definition$functions[[unclass(value)]])
      described$values <- lapply(described$values, visit)
      functions[[index]] <<- described
    }
    structure(index, class = "sanov_helper")
  }
  root <- visit(definition$root)
  list(root = root, functions = functions)
}

# The code of a result of Vectorize() is R's own, and changes with R. These say all that it does.
vectorize_arguments <- c("FUN", "SIMPLIFY", "USE.NAMES", "vectorize.args")

canonical_function <- function(described) {
  if (is_vectorized(described)) {
    return(list(maker = "Vectorize", values = described$values[vectorize_arguments]))
  }
  if ("body" %in% names(described)) {
    described$formals <- lapply(described$formals, canonical_value)
    described["body"] <- list(canonical_value(described$body))
  }
  # Whether an empty list has names depends on the version of R.
  for (field in intersect(c("values", "packages"), names(described))) {
    names(described[[field]]) <- as.character(names(described[[field]]))
  }
  described
}

is_vectorized <- function(described) {
  if (!all(vectorize_arguments %in% names(described$values)) || !is.call(described$body)) {
    return(FALSE)
  }
  result <- described$body[[length(described$body)]]
  rlang::is_call(result, "do.call") && identical(result[[2L]], "mapply")
}

# Code loses the references to its source that `keep.source` adds. A function that has no name in a
# package, such as a link of glm() or one that bquote() put in the code, is known by its own code.
canonical_value <- function(value) {
  if (is_user_function(value)) {
    canonical_definition(capture_function(value))
  } else if (typeof(value) == "closure" && length(exported_name(value)) == 1L) {
    list(exported_name(value), canonical_value(formals(value)), canonical_value(body(value)))
  } else if (typeof(value) %in% c("language", "expression", "pairlist")) {
    canonical_code(value)
  } else {
    value
  }
}

exported_name <- function(f) {
  home <- environment(f)
  names <- sort(names(home), method = "radix")
  c(environmentName(home), Find(function(name) identical(home[[name]], f), names))
}

canonical_code <- function(code) {
  pieces <- lapply(as.list(unclass(code)), canonical_value)
  if (is.call(code) && identical(pieces[[1L]], quote(`function`))) {
    pieces[4L] <- list(NULL)
  }
  result <- if (is.call(code)) as.call(pieces) else as.vector(pieces, typeof(code))
  for (name in setdiff(names(attributes(code)), c("names", "srcref", "srcfile", "wholeSrcref"))) {
    attr(result, name) <- attr(code, name)
  }
  result
}
