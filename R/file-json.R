# Plain R values to and from the trees that jsonlite writes and parses. ?write_sketch gives the
# rules. There is no way to spell a function, a call or an environment.

json_attributes <- c("names", "dim", "dimnames", "class", "units")

as_json <- function(x) {
  if (is.null(x)) {
    NULL
  } else if (is_record(x) || is_record_list(x)) {
    lapply(x, as_json)
  } else if (is_bare_json(x)) {
    json_values(x, length(x) == 1L)
  } else {
    attributes <- attributes(x)[intersect(json_attributes, names(attributes(x)))]
    values <- unname(unclass(x))
    values <- if (is.list(x)) lapply(values, as_json) else json_values(as.vector(values), FALSE)
    c(list(type = jsonlite::unbox(typeof(x)), values = values), lapply(attributes, as_json))
  }
}

is_record <- function(x) {
  rlang::is_bare_list(x) && length(x) > 0L && rlang::is_dictionaryish(x) && !"type" %in% names(x)
}

is_record_list <- function(x) {
  is.list(x) && length(x) > 0L && is.null(attributes(x)) && all(vapply(x, is_record, NA))
}

is_bare_json <- function(x) {
  typeof(x) %in% c("double", "character", "logical") && length(x) > 0L &&
    is.null(attributes(x)) && all(if (is.double(x)) is.finite(x) else !is.na(x))
}

# jsonlite prints at most 15 digits, and a double may need 17.
json_values <- function(x, is_scalar) {
  if (!is.double(x)) {
    return(if (is_scalar) jsonlite::unbox(x) else x)
  }
  text <- sprintf("%.17g", x)
  short <- which(is.finite(x) & signif(x, 12L) == x & trunc(x) != x)
  text[short] <- shortest_text(x[short], text[short])
  text[text == "-0"] <- "-0.0"
  text[is.infinite(x)] <- paste0("\"", text[is.infinite(x)], "\"")
  text[is.na(x)] <- "null"
  structure(if (is_scalar) text else json_array(text), class = "json")
}

json_array <- function(text) {
  paste0("[", paste(text, collapse = ", "), "]")
}

# 0.1 for 0.10000000000000001. The reader itself is asked, since R's own parser may round otherwise.
shortest_text <- function(x, text) {
  brief <- sprintf("%.12g", x)
  ifelse(unlist(jsonlite::parse_json(json_array(brief))) == x, brief, text)
}

from_json <- function(node) {
  if (!is.list(node)) {
    return(if (is.integer(node)) as.double(node) else node)
  }
  if (anyDuplicated(names(node))) {
    abort_damaged(paste("it repeats the field", names(node)[[anyDuplicated(names(node))]]))
  }
  if ("type" %in% names(node)) {
    from_typed_json(node)
  } else if (!is.null(names(node)) || (length(node) > 0L && is.list(node[[1L]]))) {
    lapply(node, from_json)
  } else {
    first <- unlist(node[1L])
    from_json_values(node, if (is.numeric(first)) "double" else typeof(first))
  }
}

from_typed_json <- function(node) {
  type <- node[["type"]]
  values <- as.list(node[["values"]])
  x <- if (identical(type, "list")) lapply(values, from_json) else from_json_values(values, type)
  attributes <- lapply(node[intersect(json_attributes, names(node))], from_json)
  class <- attributes[["class"]]
  if (!all(class %in% c("data.frame", "difftime", "sanov_continuous", "sanov_region",
                        "sanov_model"))) {
    abort_damaged(paste("it has the unknown class", format_values(class)))
  }
  if (identical(class, "data.frame")) {
    require_that(is.list(x) && length(unique(lengths(x))) <= 1L, "a table's columns differ")
    attributes$row.names <- .set_row_names(max(0L, lengths(x)))
  }
  attributes(x) <- attributes
  x
}

# An array may hold millions of values, so no R function is called for each.
from_json_values <- function(values, type) {
  others <- switch(toString(type),
    double = , integer = c("character", "logical"),
    character = c("integer", "numeric", "logical"), logical = c("integer", "numeric", "character"),
    "NULL" = abort_damaged("an array has a null where a value must be"),
    abort_damaged(paste("an array has the unknown type", format_values(toString(type))))
  )
  strays <- rapply(values, c, others)
  is_unmixed <- length(strays) == 0L || (type == "double" && all(strays %in% c("Inf", "-Inf")))
  nulls <- which(lengths(values) == 0L)
  values[nulls] <- NA
  # unlist() would turn the numbers beside "Inf" into text, and round them.
  x <- if (is_unmixed && length(strays) > 0L) as.double(values) else unlist(values, FALSE, FALSE)
  require_that(
    is_unmixed && !is.list(x) && sum(is.na(x)) == length(nulls) && fits_type(x, type),
    "an array mixes types of values"
  )
  as.vector(x, type)
}

fits_type <- function(x, type) {
  type != "integer" || !is.double(x) ||
    all(x == round(x) & abs(x) <= .Machine$integer.max, na.rm = TRUE)
}
