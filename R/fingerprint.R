# A digest of a part's definition that is the same on any machine and in any version of R, unlike
# those of serialize() and deparse(). The order of a part's fields does not count.
part_digest <- function(part) {
  tokens <- value_tokens(sort_fields(unclass(part)))
  cli::hash_sha256(paste0(nchar(tokens, "bytes"), ":", tokens, collapse = ""))
}

is_same_part <- function(x, y) {
  identical(x, y) || identical(sort_fields(x), sort_fields(y))
}

# A user's own values keep their order, and so do variables.
sort_fields <- function(x) {
  if (!rlang::is_bare_list(x) || is.null(names(x))) {
    return(x)
  }
  x <- drop_null(x)
  nested <- names(x) != "definition"
  x[nested] <- lapply(x[nested], sort_fields)
  x[order(names(x), method = "radix")]
}

value_tokens <- function(x) {
  if (is.function(x)) {
    # A package's function: its code may change between versions, but its name does not.
    return(c("function", if (is.primitive(x)) deparse(x) else exported_name(x)))
  }
  if (is.environment(x)) {
    return(c("environment", environmentName(x)))
  }
  attributes <- attributes(x)
  attributes <- attributes[order(as.character(names(attributes)), method = "radix")]
  contents <- if (is.recursive(x)) {
    unlist(lapply(as.list(unclass(x)), value_tokens), use.names = FALSE)
  } else if (is.double(x)) {
    paste(writeBin(as.vector(unclass(x)), raw(), endian = "little"), collapse = "")
  } else if (!isS4(x)) {
    text <- enc2utf8(as.character(unclass(x)))
    ifelse(is.na(text), "", paste0("=", text))
  }
  c(
    typeof(x), length(contents), contents, if (is.call(x)) rlang::names2(x),
    unlist(Map(c, names(attributes), lapply(attributes, value_tokens)), use.names = FALSE)
  )
}

exported_name <- function(f) {
  home <- environment(f)
  names <- sort(names(home), method = "radix")
  c(environmentName(home), Find(function(name) identical(home[[name]], f), names))
}
