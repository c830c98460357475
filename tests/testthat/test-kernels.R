local_kernel <- function(name, frame = parent.frame()) {
  previous <- core_use_kernel(name)
  withr::defer(core_use_kernel(previous), frame)
}

normalised <- function(log_p) log_p - max(log_p) - log(sum(exp(log_p - max(log_p))))

family_table <- function(family, x, ...) {
  drop(core_cell_table(list(family = built_in_family(family), points = as.double(x)), cbind(...)))
}

test_that("the portable kernel is always there, and an unknown one is refused", {
  expect_identical(utils::tail(core_kernels(), 1), "portable")
  expect_error(core_use_kernel("abacus"), "abacus")
})

for (kernel in core_kernels()) {
  test_that(paste("the", kernel, "kernel's exp and log are right to rounding"), {
    local_kernel(kernel)
    # Every length of a last, partial vector, and more than one block.
    for (size in c(1:17, 1031)) {
      x <- sinh(seq(-25, 24, length.out = size))
      expected <- normalised(dcauchy(x, 0.3, 2, log = TRUE))
      expect_lt(max(abs(family_table("cauchy", x, 0.3, 2) - expected)), 1e-13)
      x <- seq(-700, 650, length.out = size)
      expected <- normalised(dlogis(x, 1, 3, log = TRUE))
      expect_lt(max(abs(family_table("logistic", x, 1, 3) - expected)), 1e-12)
    }
    x <- seq(-5, 5, by = 0.25)
    expected <- normalised(dnorm(x, log = TRUE))
    expect_equal(family_table("student_t", x, 1e18, 0, 1), expected, tolerance = 1e-14)
  })

  test_that(paste("the", kernel, "kernel sums log densities of any size by their products"), {
    local_kernel(kernel)
    mean_of <- function(x, family, ...) {
      core_family_means(x, family, cbind(...), cbind(1), -Inf, Inf)[[2]]
    }
    for (size in c(1, 7, 33, 700, 2100)) {
      for (reach in c(1e-6, 3, 200)) {
        x <- sinh(reach * sin(seq_len(size)))
        expect_equal(mean_of(x, "cauchy", 0, 2) / mean(log1p(x^2 / 4)), -1, tolerance = 1e-13)
        expected <- mean(dlogis(x, 1, 3, log = TRUE)) + log(3)
        expect_equal(mean_of(x, "logistic", 1, 3), expected, tolerance = 1e-13)
      }
      x <- sin(seq_len(size))
      expect_equal(mean_of(x, "student_t", 1e18, 0, 1), -mean(x^2) / 2, tolerance = 1e-13)
    }
  })

  test_that(paste("the", kernel, "kernel finds the tilt that made the means"), {
    local_kernel(kernel)
    withr::local_seed(1)
    for (points in c(13, 512, 1501)) {
      for (components in c(1:7, 10)) {
        h <- matrix(rnorm(points * components), points)
        # Rising weights make each block rescale the sums of those before.
        p <- c(0, exp(seq(-3, 3, length.out = points - 1)))
        tilted <- p * exp(drop(h %*% rnorm(components, sd = 0.3)))
        tilted <- tilted / sum(tilted)
        result <- i_projection(p, h, colSums(h * tilted))
        expected <- sum((tilted * log(tilted / p * sum(p)))[-1])
        expect_equal(result$divergence, expected, tolerance = 1e-11)
        expect_equal(result$distribution, tilted, tolerance = 1e-8)
      }
    }
  })

  test_that(paste("the", kernel, "kernel solves the paper's chain"), {
    local_kernel(kernel)
    curves <- utils::read.csv(test_path("paper_curves.csv"))
    found <- as.data.frame(paper_example("ar_scale")$compressed)$divergence
    expect_equal(found, curves$equal[curves$example == "ar_scale"], tolerance = 1e-7)
  })
}
