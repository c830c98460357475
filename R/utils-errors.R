# Every error of the package. `message` is a cli template: interpolate users' text, never paste it.
abort_sanov <- function(message, ..., call = NULL, .envir = parent.frame()) {
  if (is.null(call)) {
    call <- entry_frame(sys.parent())
  }
  cli::cli_abort(message, ..., class = "sanov_error", call = call, .envir = .envir)
}

# The frame of the function that the user called, so that no helper has to pass it along.
entry_frame <- function(frame) {
  parents <- sys.parents()
  entry <- NULL
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), environment(entry_frame))) {
      entry <- sys.frame(frame)
    }
    frame <- if (parents[[frame]] < frame) parents[[frame]] else 0L
  }
  entry
}

# Runs a user's function, turning its errors into ours. `advice` is a plain sentence.
with_user_errors <- function(code, arg, advice) {
  withCallingHandlers(code, error = function(error) {
    if (!inherits(error, "sanov_error")) {
      abort_sanov(c("{.arg {arg}} failed.", i = "{advice}"), parent = error)
    }
  })
}

# A short phrase for a value, to follow "not" in a message.
describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.function(x)) {
    "a function"
  } else if (length(dim(x)) > 1L) {
    paste("a", paste(dim(x), collapse = " by "), class(x)[[1L]])
  } else if (is.object(x)) {
    paste0("an object of class <", class(x)[[1L]], ">")
  } else if (is.atomic(x) && length(x) == 1L) {
    format_values(x)
  } else if (is.atomic(x)) {
    paste("a", mode(x), "vector of length", length(x))
  } else {
    paste("a", mode(x), "of length", length(x))
  }
}

# The first few of some values, as one string.
format_values <- function(x, most = 5L) {
  count <- NROW(x)
  shown <- take_rows(x, seq_len(min(count, most)))
  text <- point_labels(shown)
  if (is.character(shown)) {
    text <- encodeString(text, quote = "\"")
  } else if (is.data.frame(shown)) {
    text <- paste0("(", text, ")")
  }
  paste0(toString(text), if (count > most) paste(" and", format_count(count - most), "more"))
}

format_count <- function(n) {
  # Marks are slow to insert, and every printed fit has counts.
  if (length(n) == 1L && n %in% 0:999) {
    return(as.character(n))
  }
  format(n, big.mark = ",", scientific = any(n >= 1e16), trim = TRUE)
}

# Seven digits, or as many more as show three decimals of a large number.
format_means <- function(x) {
  point_labels(signif(x, clamp(floor(log10(abs(x))) + 4, c(7, 15))))
}
