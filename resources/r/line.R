# These let a line that R has no function for be used like any other fit.
line_data <- function(formula, data) {
  frame <- model.frame(formula, data)
  X <- model.matrix(formula, frame)
  list(X = X, x = X[, ncol(X)], y = as.numeric(model.response(frame)), centred = ncol(X) == 2)
}
as_line <- function(rows, estimates, unscaled, scale) {
  names(estimates) <- colnames(rows$X)
  parts <- list(coefficients = estimates, fitted.values = drop(rows$X %*% estimates))
  structure(c(parts, list(cov.unscaled = unscaled, scale = scale)), class = "line")
}
vcov.line <- function(object, ...) object$cov.unscaled * object$scale
summary.line <- function(object, ...) object[c("coefficients", "cov.unscaled", "scale")]
