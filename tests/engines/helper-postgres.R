# Starts a PostgreSQL server on loopback and connects to it. Both last until `env` ends.
# POSTGRES_BIN names the folder of the server's programs.
local_postgres <- function(env = parent.frame()) {
  # PostgreSQL refuses to run as root, and no other user can enter R's temporary folder.
  as_owner <- if (Sys.info()[["effective_user"]] == "root") c("runuser", "-u", "nobody", "--")
  folder <- withr::local_tempdir("sanov-postgres", tmpdir = "/tmp", .local_envir = env)
  password <- paste(sample(letters, 24L, TRUE), collapse = "")
  Sys.chmod(folder, "0700")
  writeLines(password, file.path(folder, "password"))
  if (!is.null(as_owner)) {
    system2("chown", c("-R", "nobody", folder))
  }
  run <- function(program, ...) {
    command <- c(as_owner, file.path(Sys.getenv("POSTGRES_BIN"), program), "--pgdata=data", ...)
    log <- file.path(folder, "log")
    withr::local_dir(folder)
    status <- system2(command[[1L]], shQuote(command[-1L]), stdout = log, stderr = log)
    if (status != 0L) paste(c(paste(program, "failed:"), readLines(log)), collapse = "\n")
  }
  failure <- run(
    "initdb", "--username=sanov", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8",
    "--locale=C", "--no-sync"
  )
  if (!is.null(failure)) stop(failure)

  # A port that is taken makes the start fail.
  for (port in 20000L + Sys.getpid() %% 10000L + 0:4) {
    options <- "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -p"
    failure <- run("pg_ctl", "start", "--wait", "--options", paste(options, port))
    if (is.null(failure)) break
  }
  if (!is.null(failure)) stop(failure)
  withr::defer(run("pg_ctl", "stop", "--wait", "--mode=immediate"), env)

  withr::local_db_connection(.local_envir = env, DBI::dbConnect(
    RPostgres::Postgres(), dbname = "postgres", host = "127.0.0.1", port = port, user = "sanov",
    password = password, timezone = "UTC"
  ))
}
