# What the cases share.

one_thread <- sanov_control(threads = 1)
quietly <- function(x) utils::capture.output(print(x))
even <- function(from, to, n) seq(from, to, length.out = round(n))

# Plain R gets five of Newton's steps, each a tilt and a Hessian.
newton_steps <- function(p, h, steps = 5) {
  for (step in seq_len(steps)) crossprod(h * sqrt(p * exp(drop(h %*% rep(0.01, ncol(h))))))
}
