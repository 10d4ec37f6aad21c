# Makes huber.json, which has MASS::rlm's figures for data.csv with three rows made wild. Run it in this folder:
#   Rscript make_huber.R
suppressMessages({ library(MASS); library(jsonlite) })
d <- read.csv("data.csv"); new <- read.csv("new.csv")
d$y[c(3, 20, 41)] <- c(61, 2, 140)
write.csv(d, "wild.csv", row.names = FALSE, quote = FALSE)

models <- list(
  list("--x a", y ~ a),
  list("--x a --x b --no-intercept", y ~ a + b - 1),
  list("--x a --x b --weights w", y ~ a + b, ~ w),
  list("--x a --x g --x a:g", y ~ a * g),
  list("--y log(y) --x log(a) --x g", log(y) ~ log(a) + g),
  list("--x a --degree 3 --weights 1/x^2", y ~ a + I(a^2) + I(a^3), ~ 1 / a^2)
)

figures <- function(model) {
  weight <- function(rows) if (length(model) > 2) eval(model[[3]][[2]], rows) else rep(1, nrow(rows))
  used <- d[complete.cases(model.frame(model[[2]], d, na.action = na.pass)), ]
  refit <- function(rows) do.call(rlm, list(model[[2]], rows, weights = weight(rows), maxit = 5000, acc = 1e-14))
  fit <- refit(used)
  e <- residuals(fit); w <- weight(used); observed <- fitted(fit) + e
  scored <- function(errors) list(mse = weighted.mean(errors^2, w), mae = weighted.mean(abs(errors), w),
    r_squared = 1 - sum(w * errors^2) / sum(w * (observed - weighted.mean(observed, w))^2))
  unseen <- function(groups) {
    errors <- numeric(nrow(used))
    for (group in unique(groups)) {
      out <- groups == group
      errors[out] <- observed[out] - predict(refit(used[!out, ]), used[out, ])
    }
    scored(errors)
  }
  metrics <- c(scored(e), residual_sd = fit$s)
  if (!attr(terms(fit), "intercept")) metrics$r_squared <- 1 - sum(w * e^2) / sum(w * observed^2)
  X <- model.matrix(delete.response(terms(fit)), new, xlev = fit$xlevels)
  line_error <- sqrt(diag(X %*% vcov(fit) %*% t(X)))
  list(arguments = model[[1]], coefficients = unname(coef(summary(fit))), metrics = metrics, weights = fit$w,
       fitted = c(X %*% coef(fit)), line_error = line_error,
       reading_error = sqrt(line_error^2 + fit$s^2 / weight(new)),
       leave_one_out = unseen(seq_len(nrow(used))), four_fold = unseen(seq_len(nrow(used)) %% 4))
}

write_json(lapply(models, figures), "huber.json", digits = I(14), auto_unbox = TRUE)
