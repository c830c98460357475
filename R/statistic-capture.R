# A user's function as plain data: its code, and the values of the variables that it names. The
# closure itself would carry its environment and source file, and with them any raw data.
#
# `functions` lists it and the helpers and environments that it reaches, which refer to each other
# by position, so recursion needs no cycle and identical() compares definitions.

capture_function <- function(f) {
  seen <- list()
  functions <- list()
  capture <- function(value) {
    if (!is_user_function(value) && !is_user_environment(value)) {
      check_not_fitted(value)
      return(map_contents(narrow_formula(value), capture))
    }
    index <- Position(function(other) identical(other, value), seen)
    if (is.na(index)) {
      index <- length(seen) + 1L
      seen[[index]] <<- value
      described <- if (is.function(value)) describe_closure(value) else describe_environment(value)
      described$values <- lapply(described$values, capture)
      functions[[index]] <<- described
    }
    structure(index, class = "sanov_helper")
  }
  root <- capture(f)
  list(root = root, functions = functions)
}

# Applies `f` to the elements of a list and to the attributes of anything.
map_contents <- function(value, f) {
  if (is.environment(value) || is.function(value)) {
    return(value)
  }
  attributes <- attributes(value)
  if (is.list(value)) {
    value <- lapply(unclass(value), f)
    attributes(value) <- attributes
  }
  for (name in names(Filter(function(x) is.recursive(x) || is.object(x), attributes))) {
    attr(value, name) <- f(attributes[[name]])
  }
  value
}

is_user_environment <- function(x) {
  is.environment(x) && !is_package_frame(x) && !identical(x, baseenv()) && !identical(x, emptyenv())
}

describe_environment <- function(env) {
  if (identical(env, globalenv())) {
    abort_sanov(c(
      "{.arg f} uses the whole workspace, which a sketch must not hold.",
      i = "Name the variables that it needs directly."
    ))
  }
  names <- sort_names(names(env))
  list(values = Map(get_binding, names, list(env)), class = oldClass(env))
}

# The same order in any locale.
sort_names <- function(names) {
  names[order(utf8_bytes(as.character(names)), method = "radix")]
}

# In the C locale a UTF-8 script's text is left unmarked, and enc2utf8() would escape its bytes.
utf8_bytes <- function(text) {
  is_utf8 <- Encoding(text) == "unknown" & validUTF8(text)
  if (any(is_utf8)) {
    Encoding(text)[is_utf8] <- "UTF-8"
  }
  enc2utf8(text)
}

# A formula would bring along everything in the place where it was written.
narrow_formula <- function(value) {
  if (inherits(value, "formula") && is.environment(environment(value))) {
    names <- unique(all.names(value))
    homes <- drop_null(Map(find_binding, names, "any", list(environment(value))))
    environment(value) <- list2env(Map(get_binding, names(homes), homes), parent = baseenv())
  }
  value
}

# A package's function is saved with a mere reference to its namespace.
is_user_function <- function(x) {
  is.function(x) && !is.primitive(x) && !is_package_frame(environment(x))
}

is_package_frame <- function(env) {
  isNamespace(env) && identical(env, asNamespace(getNamespaceName(env)))
}

describe_closure <- function(f) {
  f <- fold_constants(f)
  modes <- free_names(f)
  homes <- Map(find_binding, as.character(names(modes)), modes, list(environment(f)))
  homes <- Filter(Negate(is.null), homes)
  in_package <- vapply(homes, is_package_frame, NA)
  list(
    formals = lapply(formals(f), strip_source),
    body = strip_source(body(f)),
    values = Map(get_binding, names(homes)[!in_package], homes[!in_package]),
    packages = lapply(homes[in_package], environmentName)
  )
}

# The mode, "any" or "function", in which `f` looks up each name that it takes from outside.
free_names <- function(f) {
  globals <- suppressWarnings(codetools::findGlobals(f, merge = FALSE))
  variables <- union(globals$variables, read_before_set(f))
  names <- sort_names(union(variables, globals$functions))
  stats::setNames(ifelse(names %in% variables, "any", "function"), names)
}

strip_source <- function(code) {
  if (!is.call(code) && !is.pairlist(code)) {
    return(code)
  }
  pieces <- lapply(as.list(code), strip_source)
  if (!is.call(code)) {
    return(as.pairlist(pieces))
  }
  if (identical(code[[1L]], quote(`function`))) {
    pieces[4L] <- list(NULL)
  }
  as.call(pieces)
}

# codetools counts `breaks` as local in `breaks <- c(-Inf, breaks)`, and skips formulas.
read_before_set <- function(f) {
  uses <- variable_uses(body(f))
  first <- uses[!duplicated(names(uses))]
  locals <- codetools::findFuncLocals(formals(f), body(f))
  wanted <- first == "formula" | (first == "read" & names(first) %in% locals)
  setdiff(names(first)[wanted], names(formals(f)))
}

# How each variable is used, in the order of evaluation.
variable_uses <- function(code) {
  if (!is.call(code) || rlang::is_call(code, c("function", "~"))) {
    names <- if (is.name(code) || rlang::is_call(code, "~")) all.vars(code) else character()
    return(rlang::rep_named(names, if (is.name(code)) "read" else "formula"))
  }
  arguments <- unname(as.list(code)[-1L])
  if (rlang::is_call(code, c("$", "@"))) {
    arguments <- arguments[1L]
  }
  uses <- lapply(arguments, variable_uses)
  if (rlang::is_call(code, c("<-", "=", "for")) && is.name(code[[2L]])) {
    uses[[1L]][] <- "set"
    uses[1:2] <- uses[2:1]
  }
  unlist(uses)
}

# The environment in which `name` is found, or NULL if it is base R's or is not found.
find_binding <- function(name, mode, env) {
  while (!identical(env, emptyenv()) && !identical(env, baseenv())) {
    is_bound <- !isBaseNamespace(env) && exists(name, env, inherits = FALSE)
    if (is_bound && (mode == "any" || is.function(get_binding(name, env)))) {
      return(env)
    }
    env <- parent.env(env)
  }
  NULL
}

# An argument that the enclosing function was never given has no value to keep.
get_binding <- function(name, env) {
  tryCatch(get(name, env, inherits = FALSE), error = function(error) NULL)
}

restore_function <- function(definition) {
  frames <- lapply(definition$functions, function(described) new.env(FALSE, baseenv()))
  objects <- Map(function(described, frame) {
    if (!"body" %in% names(described)) {
      return(`oldClass<-`(frame, described$class))
    }
    as.function(c(described$formals, list(described$body)), frame)
  }, definition$functions, frames)
  restore <- function(value) {
    if (inherits(value, "sanov_helper")) objects[[unclass(value)]] else map_contents(value, restore)
  }
  for (i in seq_along(frames)) {
    described <- definition$functions[[i]]
    list2env(lapply(described$values, restore), frames[[i]])
    for (name in names(described$packages)) {
      assign(name, asNamespace(described$packages[[name]])[[name]], frames[[i]])
    }
  }
  restore(definition$root)
}

most_named_numbers <- 500L

# The numbers that captured functions hold, which are the likeliest places for their jumps.
named_numbers <- function(x) {
  if (is.list(x) || is.call(x)) {
    return(utils::head(unique(unlist(lapply(as.list(x), named_numbers))), most_named_numbers))
  }
  if (is.numeric(x) && !is.object(x)) as.double(x[is.finite(x)])
}
