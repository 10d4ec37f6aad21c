deming <- function(formula, data, ratio) {
  rows <- line_data(formula, data)
  line <- function(x, y) {
    u <- x - rows$centred * mean(x)
    v <- y - rows$centred * mean(y)
    excess <- sum(v^2) - ratio * sum(u^2)
    root <- sqrt(excess^2 + 4 * ratio * sum(u * v)^2)
    b <- if (excess >= 0) (excess + root) / (2 * sum(u * v)) else 2 * ratio * sum(u * v) / (root - excess)
    if (rows$centred) c(mean(y) - b * mean(x), b) else b
  }
  n <- length(rows$y)
  jackknife <- t(rbind(sapply(seq_len(n), function(i) line(rows$x[-i], rows$y[-i]))))
  as_line(rows, line(rows$x, rows$y), cov(jackknife) * (n - 1)^2 / n, 1)
}
