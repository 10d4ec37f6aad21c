# Makes data.csv (generated) and values.json, R's figures for it. Run it in this folder:
#   Rscript make.R
# It needs the packages sandwich, lmtest, car and jsonlite. The tests need only its output.
suppressMessages({ library(sandwich); library(lmtest); library(car); library(jsonlite) })
set.seed(5)
n <- 48
d <- data.frame(a = round(runif(n, 1, 9), 2), b = round(rnorm(n, 20, 4), 1),
                g = sample(c("north", "south", "west"), n, TRUE), k = sample(c(4, 6, 8), n, TRUE),
                w = round(runif(n, 0.3, 3), 2))
d$y <- round(12 + 1.5 * d$a + 0.3 * d$b + 2 * (d$g == "west") + rnorm(n, 0, 0.4 * d$a), 3)
d$b[c(5, 30)] <- NA; d$y[11] <- NA; d$g[17] <- NA
write.csv(d, "data.csv", row.names = FALSE, quote = FALSE)
new <- data.frame(a = c(2.5, 11), b = c(18, 25), g = c("west", "north"), k = c(8, 4), w = c(0.5, 2))
write.csv(new, "new.csv", row.names = FALSE, quote = FALSE)

models <- list(
  list("--x a", y ~ a),
  list("--x a --x b", y ~ a + b),
  list("--x a --x b --no-intercept", y ~ a + b - 1),
  list("--x a --x b --weights w", y ~ a + b, ~ w),
  list("--x a --weights 1/x^2", y ~ a, ~ 1 / a^2),
  list("--x a --x g --weights 1/w^2 --no-intercept", y ~ a + g - 1, ~ 1 / w^2),
  list("--x a --x g --x a:g", y ~ a * g),
  list("--x a:b --x a --x b", y ~ a * b),
  list("--x a --x a:g", y ~ a + a:g),
  list("--x g --x k --x g:k --category k=6", y ~ g * factor(k, c(6, 4, 8))),
  list("--x sqrt(a) --x 1/b --x w^2", y ~ sqrt(a) + I(1 / b) + I(w^2)),
  list("--y log(y) --x log(a) --x g", log(y) ~ log(a) + g),
  list("--x a --degree 3", y ~ a + I(a^2) + I(a^3))
)

figures <- function(model) {
  arguments <- model[[1]]
  weight <- function(rows) if (length(model) > 2) eval(model[[3]][[2]], rows) else rep(1, nrow(rows))
  d$weight <- weight(d)
  used <- d[complete.cases(model.frame(model[[2]], d, na.action = na.pass)), ]
  refit <- function(rows) do.call(lm, list(model[[2]], rows, weights = rows$weight))
  fit <- refit(used)
  s <- summary(fit)
  intercept <- attr(terms(fit), "intercept") == 1
  e <- residuals(fit); w <- used$weight; observed <- fitted(fit) + e
  slopes <- names(coef(fit)) != "(Intercept)"
  robust <- sapply(c("HC0", "HC1", "HC2", "HC3"), simplify = FALSE, function(type) {
    V <- vcovHC(fit, type = type)
    X <- model.matrix(delete.response(terms(fit)), new, xlev = fit$xlevels)
    list(std_error = sqrt(diag(V)), p = coeftest(fit, V)[, 4], line_error = sqrt(diag(X %*% V %*% t(X))),
         f = linearHypothesis(fit, names(coef(fit))[slopes], vcov. = V)$F[2])
  })
  unseen <- function(groups) {
    errors <- numeric(nrow(used))
    for (group in unique(groups)) {
      out <- groups == group
      errors[out] <- observed[out] - suppressWarnings(predict(refit(used[!out, ]), used[out, ]))
    }
    list(mse = weighted.mean(errors^2, w), mae = weighted.mean(abs(errors), w),
         r_squared = 1 - sum(w * errors^2) / sum(w * (observed - weighted.mean(observed, w))^2))
  }
  X <- model.matrix(fit)
  # Koenker's test on the weighted residuals; without weights it is lmtest's bptest.
  auxiliary <- lm(I(w * e^2) ~ X)
  if (intercept && all(w == 1)) stopifnot(all.equal(nrow(used) * summary(auxiliary)$r.squared, unname(bptest(fit)$statistic)))
  bent <- lm(observed ~ X + I(fitted(fit)^2) - 1, weights = w)
  spread <- function(v) sqrt(sum(w * (v - weighted.mean(v, w))^2))
  factors <- if (intercept && length(labels(terms(fit))) > 1) suppressMessages(vif(fit))
  list(arguments = arguments, n = nrow(used), coefficients = unname(cbind(coef(s), confint(fit))),
       metrics = list(r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, residual_sd = s$sigma,
                      f_statistic = s$fstatistic[[1]], log_likelihood = c(logLik(fit)), aic = AIC(fit), bic = BIC(fit),
                      f_p = pf(s$fstatistic[[1]], s$fstatistic[[2]], s$fstatistic[[3]], lower.tail = FALSE),
                      mse = weighted.mean(e^2, w), mae = weighted.mean(abs(e), w)),
       robust = robust, leverage = hatvalues(fit), studentised = rstudent(fit), cooks_distance = cooks.distance(fit),
       anova = if (intercept) unname(as.matrix(Anova(fit))),
       vif = if (is.matrix(factors)) factors[, 1] else factors,
       standardised = if (intercept) I((coef(fit) * apply(X, 2, spread) / spread(observed))[slopes]),
       breusch_pagan = nrow(used) * summary(auxiliary)$r.squared,
       durbin_watson = durbinWatsonTest(unname(sqrt(w) * e)),
       curvature_p = if (bent$rank > fit$rank) tail(coef(summary(bent))[, 4], 1)[[1]],
       confidence = unname(predict(fit, new, interval = "confidence")),
       prediction = unname(predict(fit, new, interval = "prediction", weights = weight(new))),
       leave_one_out = unseen(seq_len(nrow(used))), four_fold = unseen(seq_len(nrow(used)) %% 4))
}

complete <- d[complete.cases(d[c("y", "a", "b", "g")]), ]
nested <- anova(lm(y ~ a + b + g, complete, weights = w), lm(y ~ a * g + b, complete, weights = w))
write_json(list(models = lapply(models, figures), nested = list(f = nested$F[2], p = nested$`Pr(>F)`[2])),
           "values.json", digits = I(14), auto_unbox = TRUE, null = "null")
