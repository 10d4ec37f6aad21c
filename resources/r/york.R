york <- function(formula, data, weights, x_sd) {
  rows <- line_data(formula, data)
  vy <- 1 / eval(substitute(weights), data)
  vx <- eval(substitute(x_sd), data)^2
  at <- function(b) {
    w <- 1 / (vy + b^2 * vx)
    a <- if (rows$centred) weighted.mean(rows$y - b * rows$x, w) else 0
    r <- rows$y - a - b * rows$x
    list(a = a, w = w, r = r, true_x = rows$x + b * vx * w * r, chi2 = sum(w * r^2))
  }
  slopes <- tan(seq(-1.57, 1.57, length.out = 629)) * sd(rows$y) / sd(rows$x)
  best <- which.min(sapply(slopes, function(b) at(b)$chi2))
  b <- uniroot(function(b) with(at(b), sum(w * r * true_x)), slopes[best + c(-1, 1)], tol = 1e-300)$root
  line <- at(b)
  X <- if (rows$centred) cbind(1, line$true_x) else cbind(line$true_x)
  unscaled <- chol2inv(qr.R(qr(X * sqrt(line$w), tol = 1e-14)))
  as_line(rows, if (rows$centred) c(line$a, b) else b, unscaled, line$chi2 / (nrow(X) - ncol(X)))
}
