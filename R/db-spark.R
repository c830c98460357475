# Running R's part of the work on Spark's workers. Each partition comes back as one serialised
# sketch, or as the message of the error that stopped it.

summarise_on_workers <- function(rows, columns, job) {
  partitions <- ceiling(fetch_aggregates(rows, "COUNT(*)")[[1L]] / (8 * chunk_rows))
  job$is_number <- vapply(job$table$prototype[sub("[0-9]+$", "0", columns)], is.numeric, NA)
  names(job$is_number) <- columns
  job$is_number[["sanov_total"]] <- TRUE
  blocks <- sparklyr::sdf_sql(rows$connection, packed_blocks(rows, names(job$is_number))$sql)
  if (partitions > 1) {
    blocks <- sparklyr::sdf_repartition(blocks, partitions)
  }
  work <- function(frame, context) asNamespace("sanov")$summarise_partition(frame, context)
  environment(work) <- baseenv()
  results <- sparklyr::spark_apply(
    blocks, work, columns = list(result = "character"), context = job, memory = FALSE
  )
  results <- lapply(dplyr::collect(results)$result, function(text) {
    unserialize(jsonlite::base64_dec(text))
  })
  for (message in Filter(is.character, results)) {
    abort_sanov(c("A Spark worker could not sketch its rows.", x = "{message}"))
  }
  pool_sketches(results)
}

# sparklyr hands rows to R one at a time, and slowly, so each block of them travels as one row of
# JSON, in which Spark prints doubles exactly.
packed_blocks <- function(rows, columns) {
  arrays <- toString(sprintf("'%s', COLLECT_LIST(%s)", columns, columns))
  block <- sprintf("MONOTONICALLY_INCREASING_ID() DIV %.0f", chunk_rows)
  select_from(
    add_columns(rows, sanov_block = block),
    c(sanov_json = sprintf("TO_JSON(NAMED_STRUCT(%s))", arrays)), "GROUP BY sanov_block"
  )
}

summarise_partition <- function(blocks, job) {
  add_block <- function(pooled, json) {
    frame <- lapply(jsonlite::parse_json(json), unlist)
    # JSON spells NaN and infinity as strings.
    numbers <- names(which(job$is_number))
    frame[numbers] <- lapply(frame[numbers], as.double)
    add_frame(pooled, frame, job)
  }
  result <- tryCatch(Reduce(add_block, blocks$sanov_json, job$sketch), error = conditionMessage)
  data.frame(result = jsonlite::base64_enc(serialize(result, NULL)))
}
