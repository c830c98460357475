# What earlier versions stored differently.

# The digests that version 0.1.0 may have written for a `part` of `sketch`. It took a definition as
# it was captured, with R's own code, references to source files and text in the session's encoding.
# It also took in the variables that columns mask, which the writer may or may not have had.
former_digests <- function(part, sketch) {
  forms <- list(whole_part(part), without_masked(whole_part(part), data_columns(sketch)))
  vapply(forms, function(form) hash_tokens(value_tokens(sort_fields(unclass(form)), enc2utf8)), "")
}
