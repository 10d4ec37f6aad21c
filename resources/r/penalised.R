# The loss is SSE / 2n plus a penalty on the slopes of predictors that are standardised with divisor n.
penalised <- function(formula, data, weights, slopes_for) {
  frame <- model.frame(formula, data)
  x <- model.matrix(formula, frame)[, -1, drop = FALSE]
  y <- model.response(frame)
  w <- if (is.null(weights)) rep(1, length(y)) else weights
  w <- w / sum(w)
  means <- colSums(w * x)
  x <- sqrt(w) * sweep(x, 2, means)
  sds <- sqrt(colSums(x^2))
  sds[sds <= 1e-14 * abs(means)] <- Inf
  x <- sweep(x, 2, sds, "/")
  slopes <- slopes_for(crossprod(x), drop(crossprod(x, sqrt(w) * (y - sum(w * y))))) / sds
  list(coefficients = c("(Intercept)" = sum(w * y) - sum(means * slopes), slopes))
}

ridge <- function(formula, data, weights = NULL, lambda) {
  penalised(formula, data, eval(substitute(weights), data), function(gram, pulls) {
    solve(gram + diag(lambda, length(pulls)), pulls)
  })
}

lasso <- function(formula, data, weights = NULL, lambda) {
  penalised(formula, data, eval(substitute(weights), data), function(gram, pulls) {
    slopes <- 0 * pulls
    for (round in seq_len(1e6)) {
      before <- slopes
      for (j in seq_along(slopes)) {
        pull <- pulls[j] - sum(gram[j, -j] * slopes[-j])
        slopes[j] <- sign(pull) * max(abs(pull) - lambda, 0)
      }
      if (max(abs(slopes - before)) <= 1e-14 * max(abs(slopes))) break
    }
    slopes
  })
}
