# One published figure, as the interval in which its exact value lies.

fixed_shares <- c(min = 0, q1 = 0.25, median = 0.5, q3 = 0.75, max = 1)

# What a summary's sketch can hold, besides percentiles such as "p2.5".
figure_names <- c("mean", "sd", names(fixed_shares), "iqr")

is_percentile_name <- function(names) {
  grepl("^p(100([.]0+)?|[0-9]{1,2}([.][0-9]+)?)$", names)
}

is_figure_name <- function(names) {
  names %in% figure_names | is_percentile_name(names)
}

# The share of the sample below each figure, or NA for one that is no order statistic.
figure_shares <- function(names) {
  shares <- unname(fixed_shares[names])
  is_percentile <- startsWith(names, "p")
  shares[is_percentile] <- parse_numbers(substring(names[is_percentile], 2L)) / 100
  shares
}

is_order_figure <- function(names) {
  !is.na(figure_shares(names))
}

# As name_of() in src/glue_summary.cpp.
percentile_names <- function(percents) {
  own <- names(fixed_shares)[match(percents / 100, fixed_shares)]
  ifelse(is.na(own), sprintf("p%.10g", percents), own)
}

# Sketches hold the mean, the SD, the order figures from the least, and the IQR, in that order.
figure_places <- function(names) {
  places <- figure_shares(names)
  places[is.na(places)] <- c(mean = -2, sd = -1, iqr = 2)[names[is.na(places)]]
  places
}

# How papers write a figure that they do not report.
missing_marks <- c("", "na", "n/a", "nr", "-", "\u2013", "\u2014", ".")

# A number as `value`, with the `digits` that it shows if it was text. NA if it was not reported.
read_figure <- function(x, arg) {
  if (is.factor(x)) {
    x <- as.character(x)
  }
  if (is.atomic(x) && length(x) == 1L && is.na(x) && !is.nan(x)) {
    return(c(value = NA_real_, digits = NA_real_))
  }
  if (!rlang::is_string(x)) {
    x <- decode_variable(x)
    check_number(x, arg = arg)
    return(c(value = as.double(x), digits = NA_real_))
  }
  read_text_figure(x, arg)
}

read_text_figure <- function(x, arg) {
  text <- plain_number_text(x)
  if (tolower(text) %in% missing_marks) {
    return(c(value = NA_real_, digits = NA_real_))
  }
  if (!grepl("^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$", text) ||
    !is.finite(as.double(text))) {
    advice <- if (grepl(",", text, fixed = TRUE)) {
      "A comma could mark decimals or thousands. Write decimals with a point, and thousands
       unmarked."
    }
    abort_argument(x, "a number, or text that spells one", arg, advice)
  }
  c(value = as.double(text), digits = shown_decimals(text))
}

# Journals print a minus sign, a raised decimal point, and spaces or commas between thousands. A
# lone comma before three digits is left, since it is ambiguous.
plain_number_text <- function(text) {
  text <- chartr("\u2212\u00b7", "-.", trimws(enc2utf8(text), whitespace = "[\\h\\v]"))
  text <- sub("^\u2013(?=[0-9.])", "-", text, perl = TRUE)
  is_grouped <- grepl(
    "^[-+]?[0-9]{1,3}((\\h[0-9]{3})+|(,[0-9]{3}){2,}|,[0-9]{3}(?=[.]))([.][0-9]*)?$", text,
    perl = TRUE
  )
  if (is_grouped) gsub("[\\h,]", "", text, perl = TRUE) else text
}

shown_decimals <- function(text) {
  mantissa <- sub("[eE].*", "", text)
  exponent <- parse_numbers(substring(text, nchar(mantissa) + 2L))
  nchar(sub("^[^.]*[.]?", "", mantissa)) - replace(exponent, is.na(exponent), 0)
}

# A matrix with a column for each of the `given` figures that was reported, and its ends as rows.
figure_intervals <- function(given, digits) {
  read <- vapply(names(given), function(name) read_figure(given[[name]], name), numeric(2L))
  read <- read[, !is.na(read[1L, ]), drop = FALSE]
  names <- as.character(colnames(read))
  places <- figure_digits(digits, names)
  is_text <- !is.na(read[2L, ]) & (is.na(places) | is.null(names(digits)))
  places[is_text] <- read[2L, is_text]
  half <- replace(10^-places / 2, is.na(places), 0)
  ends <- rbind(read[1L, ] - half, read[1L, ] + half)
  colnames(ends) <- names
  for (j in which(names %in% c("sd", "se", "iqr"))) {
    check_number(read[[1L, j]], min = 0, arg = names[[j]])
    ends[[1L, j]] <- max(ends[[1L, j]], 0)
  }
  ends
}

# The decimal places of each of the figures called `names`, or NA for one that is exact.
figure_digits <- function(digits, names) {
  if (is.null(digits) || (is.logical(digits) && all(is.na(digits)))) {
    return(rep(NA_real_, length(names)))
  }
  if (!is.numeric(digits) || (is.null(names(digits)) && length(digits) != 1L)) {
    abort_argument(digits, "one number, or named numbers such as c(mean = 1, sd = 2)", "digits")
  }
  valid <- is.na(digits) | (digits == round(digits) & abs(digits) <= 300)
  check_each(digits, valid, "whole numbers of decimal places", "digits", "For 12.3, use 1.")
  if (is.null(names(digits))) {
    return(rep(as.double(digits), length(names)))
  }
  known <- c(figure_names, "se", "ci", "quantiles")
  advice <- paste0("The figures are ", format_values(known, most = Inf), ".")
  is_known <- names(digits) %in% known | is_percentile_name(names(digits))
  check_each(names(digits), is_known, "figures", "names(digits)", advice)
  check_distinct(names(digits), "names(digits)")
  group <- ifelse(
    startsWith(names, "ci_"), "ci", ifelse(is_order_figure(names), "quantiles", names)
  )
  as.double(digits[ifelse(names %in% names(digits), names, group)])
}
