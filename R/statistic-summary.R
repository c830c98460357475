# The kind of part that reported_summary() makes. Its components are published `figures`.

summary_kind <- function() {
  no_values <- function(...) {
    abort_sanov(c(
      "The figures of {.fn reported_summary} are not sample means, so they cannot be evaluated,
       updated or merged.",
      i = "To pool studies, give {.fn sanov} a {.fn list} of their sketches."
    ))
  }
  list(
    describe = function(part) paste("Published figures:", toString(part$figures)),
    size = function(part) length(part$figures),
    names = function(part) part$figures,
    values = no_values,
    on_cells = no_values,
    summarise = no_values,
    pool = no_values,
    select = function(part, fact, i) {
      part$figures <- part$figures[i]
      list(part = part, fact = select_bounds(fact, i))
    }
  )
}

is_summary_part <- function(part) {
  part$kind == "summary"
}
