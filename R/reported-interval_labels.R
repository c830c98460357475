# Reads labels that give intervals: cut()'s, and those that people type, such as "5-10", "20+",
# "Under 5 years" and "$10,000 to $14,999".

# A list of readings, since "1,500" and "10k" each have two. A reading has a `lower` and an `upper`
# end for each label, and says which labels are single values. An end has:
# - `value`, which is NA if the label gives no interval;
# - `closed`: TRUE, FALSE, or NA if the label does not say;
# - `unit`, one in its last printed place, and `rounding`, how far printing may have moved it.
read_intervals <- function(labels) {
  text <- interval_symbols(labels)
  marks <- if (any(grepl("[,.]", text))) list(c(".", ","), c(",", ".")) else list(c(".", ","))
  texts <- unique(list(gsub("k", "e3", text, fixed = TRUE), gsub("k", "", text, fixed = TRUE)))
  unlist(lapply(texts, function(text) {
    lapply(marks, function(mark) parse_intervals(text, mark[[1L]], mark[[2L]]))
  }), recursive = FALSE)
}

gives_interval <- function(labels) {
  Reduce(`|`, lapply(read_intervals(labels), function(reading) {
    !is.na(reading$lower$value) & !reading$is_single
  }))
}

# Patterns and their replacements, in order. Words become symbols, and units are dropped.
interval_words <- list(
  c("[\u2010-\u2015\u2212]", "-"), c("\u2264|\u2266|=<", "<="), c("\u2265|\u2267|=>", ">="),
  c("\u221e|infinity", "inf"), c("\\p{Sc}|^\\h*(aged?|ages|from|between)\\b", ""),
  c("\\b(or|and) (more|over|above|older|up|higher|greater|longer)\\b|\\bplus\\b", "+"),
  c("^(.*)\\b(or|and) (less|fewer|under|below|younger|lower)\\h*$", "-inf-\\1"),
  c("^\\h*up to\\b(?!.*(under|less|<))", "-inf-"), c("\\bat least\\b", ">="),
  c("\\bat most\\b", "<="), c("\\b(under|below|(less|fewer|younger) than)\\b", "<"),
  c("\\b(over|above|(more|greater|older) than)\\b", ">"),
  c("\\b(up to|to|through|and|but)\\b|\\.\\.+", "-"),
  c("(?<=[0-9k+])\\h*(?!e[-+]?[0-9]|k\\b)[\\p{L}%\u00b0][\\p{L}\u00b0/]*( old)?", ""),
  c(",\\h+", ";"), c("[\\h'\u2019]", "")
)

interval_symbols <- function(labels) {
  replace_each(tolower(enc2utf8(labels)), interval_words)
}

replace_each <- function(text, rules) {
  for (rule in rules) {
    text <- gsub(rule[[1L]], rule[[2L]], text, perl = TRUE)
  }
  text
}

parse_intervals <- function(text, decimal, thousands) {
  number <- sprintf(
    "([-+]?(?:inf|(?:[0-9]{1,3}(?:[%2$s][0-9]{3})+|[0-9]+|(?=[%1$s][0-9]))(?:[%1$s][0-9]+)?%3$s))",
    decimal, thousands, "(?:e[-+]?[0-9]+)?"
  )
  whole <- function(...) paste0("^", ..., "$")
  is_single <- grepl(whole(number), text, perl = TRUE)
  # Every notation is rewritten as two ends, such as ">0-<=5" or "20-inf".
  text <- replace_each(text, list(
    c(whole("([\\[\\](])", number, "[-,;]", number, "([\\[\\])])"), "\\1\\2-\\4\\3"),
    c("^[(\\]]", ">"), c("^\\[", ">="), c("-[)\\[]", "-<"), c("-\\]", "-<="),
    c(whole("(<=?)", number), "-inf-\\1\\2"), c(whole("(>=?)", number), "\\1\\2-inf"),
    c(whole(number, "[-+]"), "\\1-inf"), c(whole(number), "\\1-\\1")
  ))
  pattern <- whole("(>=?|)", number, "-(<=?|)", number)
  text[!grepl(pattern, text, perl = TRUE)] <- NA
  field <- function(i) sub(pattern, paste0("\\", i), text, perl = TRUE)
  ends <- lapply(list(lower = 1L, upper = 3L), function(i) {
    plain <- chartr(decimal, ".", gsub(thousands, "", field(i + 1L), fixed = TRUE))
    c(printed_numbers(plain), list(closed = c(FALSE, TRUE)[match(nchar(field(i)), 1:2)]))
  })
  # cut() prints every break to the same number of significant digits, less trailing zeros.
  digits <- max(1, ends$lower$digits, ends$upper$digits, na.rm = TRUE)
  ends <- lapply(ends, function(end) {
    magnitude <- floor(log10(abs(within_doubles(end$value))))
    c(end, list(rounding = 10^(magnitude + 1 - digits) / 2))
  })
  c(ends, list(is_single = is_single))
}

# The `value` of each numeral, the `unit` of its last place, and its significant `digits`.
printed_numbers <- function(text) {
  mantissa <- sub("e.*", "", text)
  exponent <- parse_numbers(sub("^[^e]*e?", "", text))
  decimals <- nchar(sub("^[^.]*[.]?", "", mantissa))
  list(
    value = parse_numbers(text), unit = 10^(replace(exponent, is.na(exponent), 0) - decimals),
    digits = nchar(sub("^0+", "", gsub("[^0-9]", "", mantissa)))
  )
}
