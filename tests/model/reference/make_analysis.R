# Makes analysis.csv and analysis.json, which has R's figures for groups, errors, selection and other methods.
# Run it in this folder, with the packages emmeans, glmnet, jsonlite, leaps, lmtest, quantreg and sandwich:
#   Rscript make_analysis.R
suppressMessages(for (p in c("emmeans", "glmnet", "jsonlite", "leaps", "lmtest", "quantreg", "sandwich"))
  library(p, character.only = TRUE))
set.seed(15)
n <- 121
d <- data.frame(subject = sample(17, n, TRUE), g = sample(c("a", "b", "c", "d"), n, TRUE, 4:1),
  h = sample(c("u", "v"), n, TRUE), day = as.Date("2024-01-01") + sample(300, n), w = round(runif(n, 0.3, 3), 2))
common <- rnorm(n)
for (j in 1:8) d[[paste0("x", j)]] <- round(j * (3 + 0.7 * common + rnorm(n)), 3)
d$y <- with(d, round(2 + x1 * c(a = 1, b = 1.3, c = 1, d = 0.4)[g] - 0.4 * x2 + 0.1 * x4 + 0.03 * x7 + (h == "v") +
  rnorm(17)[subject] + rt(n, 5), 3))
d$t <- round(runif(n, 0, 10), 2)
d$fall <- with(d, round(1 + 5 * exp(-t / ifelse(h == "u", 2, 2.4)) + rnorm(n, 0, 0.2), 3))
write.csv(d, "analysis.csv", row.names = FALSE, quote = FALSE)
all_x <- reformulate(paste0("x", 1:8), "y")

table_of <- function(fit, V = vcov(fit), df = nobs(fit) - length(coef(fit))) {
  estimate <- coef(fit); se <- sqrt(diag(V))
  unname(cbind(estimate, se, estimate / se, 2 * pt(-abs(estimate / se), df),
    estimate - qt(0.975, df) * se, estimate + qt(0.975, df) * se))
}
clustered <- function(fit, rows = d) vcovCL(fit, cluster = rows$subject, type = "HC1")
series <- function(fit, lag, ...) NeweyWest(fit, lag = lag, prewhite = FALSE, adjust = TRUE, ...)
wald <- function(fit, V, tested, df) {
  b <- coef(fit)[tested]; f <- drop(b %*% solve(V[tested, tested], b)) / length(b)
  c(f, pf(f, length(b), df, lower.tail = FALSE))
}
f_of <- function(small, large) unlist(anova(small, large)[2, 5:6], use.names = FALSE)
of_quantile <- function(formula, tau, ...) {
  fit <- rq(formula, tau, d, ...)
  table_of(fit, suppressWarnings(summary(fit, se = "nid", covariance = TRUE))$cov, n - length(coef(fit)))
}
tight <- nls.control(tol = 1e-9, maxiter = 500, nDcentral = TRUE, minFactor = 1e-12, warnOnly = TRUE)
decay <- function(rows) suppressWarnings(nls(fall ~ c + a * exp(-t / tau), rows, list(c = 1, a = 5, tau = 2), tight))

plain <- lm(y ~ x1 + x2, d); weighted <- lm(y ~ x1 + g, d, weights = w); timed <- lm(y ~ x1 + day, d)
coefficients <- list(
  "--y y --x x1 --x x2 --cluster subject" = table_of(plain, clustered(plain), 16),
  "--y y --x x1 --x g --weights w --cluster subject" = table_of(weighted, clustered(weighted), 16),
  "--y fall --x t --curve decay --cluster subject" = table_of(decay(d), clustered(decay(d)), 16),
  "--y y --x x1 --x x2 --newey-west" = table_of(plain, series(plain, 4)),
  "--y y --x x1 --x x2 --newey-west 0" = table_of(plain, vcovHC(plain, "HC1")),
  "--y y --x x1 --x g --weights w --newey-west 9" = table_of(weighted, series(weighted, 9)),
  "--y y --x x1 --x day --newey-west 6" = table_of(timed, series(timed, 6, order.by = d$day)),
  "--y y --x x1 --method quantile" = of_quantile(y ~ x1, 0.5),
  "--y y --x x1 --x x2 --x h --method quantile --quantile 0.8" = of_quantile(y ~ x1 + x2 + h, 0.8),
  "--y y --x x1 --x x2 --weights w --method quantile --quantile 0.25" = local({
    fit <- rq(y ~ x1 + x2, 0.25, d, weights = w)
    table_of(fit, suppressWarnings(summary(fit, se = "nid", covariance = TRUE))$cov, n - 3)
  }))

each <- function(by, make) unname(lapply(split(d, d[[by]]), make))
pooled <- lm(y ~ x1 * g, d); pooled_w <- lm(y ~ (x1 + x2) * h, d, weights = w)
pooled_median <- rq(y ~ x1 * h, 0.4, d); median_v <- suppressWarnings(summary(pooled_median, se = "nid", covariance = TRUE))$cov
apart <- sum(unlist(each("h", function(rows) deviance(decay(rows)))))
curves_f <- (deviance(decay(d)) - apart) / 3 / (apart / (n - 6))
groups <- list(
  "--y y --x x1 --by g" = list(groups = each("g", function(rows) table_of(lm(y ~ x1, rows))),
    same_slopes = f_of(lm(y ~ x1 + g, d), pooled), same_lines = f_of(lm(y ~ x1, d), pooled),
    metrics = list(r_squared = summary(pooled)$r.squared, aic = AIC(pooled), residual_sd = sigma(pooled))),
  "--y y --x x1 --x x2 --weights w --by h" = list(groups = each("h", function(rows) table_of(lm(y ~ x1 + x2, rows, weights = w))),
    same_slopes = f_of(lm(y ~ x1 + x2 + h, d, weights = w), pooled_w), same_lines = f_of(lm(y ~ x1 + x2, d, weights = w), pooled_w),
    metrics = list(r_squared = summary(pooled_w)$r.squared, bic = BIC(pooled_w))),
  "--y y --x x1 --by g --cluster subject" = list(
    groups = each("g", function(rows) { fit <- lm(y ~ x1, rows); table_of(fit, clustered(fit, rows), length(unique(rows$subject)) - 1) }),
    same_slopes = wald(pooled, clustered(pooled), 6:8, 16), same_lines = wald(pooled, clustered(pooled), 3:8, 16)),
  "--y y --x x1 --by h --method quantile --quantile 0.4" = list(
    groups = each("h", function(rows) { fit <- rq(y ~ x1, 0.4, rows)
      table_of(fit, suppressWarnings(summary(fit, se = "nid", covariance = TRUE))$cov, nrow(rows) - 2) }),
    same_slopes = wald(pooled_median, median_v, 4, n - 4), same_lines = wald(pooled_median, median_v, 3:4, n - 4)),
  "--y fall --x t --curve decay --by h" = list(groups = each("h", function(rows) table_of(decay(rows))),
    same_lines = c(curves_f, pf(curves_f, 3, n - 6, lower.tail = FALSE))))
new <- data.frame(x1 = c(1, 6), g = c("d", "a"))
predicted <- unname(t(sapply(1:2, function(i) {
  fit <- lm(y ~ x1, d[d$g == new$g[i], ])
  c(predict(fit, new[i, ], interval = "confidence"), predict(fit, new[i, ], interval = "prediction")[2:3])
})))

of_means <- function(fit, term, ...) {
  grid <- suppressMessages(emmeans(fit, term, ...))
  list(means = unname(as.matrix(summary(grid)[c("emmean", "SE", "lower.CL", "upper.CL")])),
    differences = unname(as.matrix(summary(pairs(grid), infer = TRUE)[c("estimate", "SE", "p.value", "lower.CL", "upper.CL")])))
}
crossed <- lm(y ~ g + h + log(t) + x1 + I(x1^2) + g:h + g:x1, d, weights = w); additive <- lm(y ~ g + x1, d)
means <- list(
  "--y y --x g" = of_means(lm(y ~ g, d), "g"),
  "--y y --x g --x h --x log(t) --x x1 --x x1^2 --x g:h --x g:x1 --weights w" = of_means(crossed, "g"),
  "--y y --x g --x x1 --cluster subject" = of_means(additive, "g", vcov. = clustered(additive), df = 16))

x <- as.matrix(d[paste0("x", 1:8)])
spread <- function(w) sqrt(weighted.mean((d$y - weighted.mean(d$y, w))^2, w))
# glmnet's ridge penalty is divided by the SD of y.
net <- function(alpha, lambda, w = rep(1, n), x_used = x) as.numeric(coef(glmnet(x_used, d$y, weights = w, alpha = alpha,
  lambda = lambda * if (alpha) 1 else spread(w), thresh = 1e-24, maxit = 1e8)))
xs <- paste("--y y", paste("--x", paste0("x", 1:8), collapse = " "))
penalised <- setNames(list(net(1, 0.1), net(1, 0.02, d$w), net(0, 0.3), net(0, 2, d$w),
  net(1, 0.01, x_used = model.matrix(~ x1 + I(x1^2) + g + x1:g, d)[, -1])),
  c(paste(xs, c("--method lasso --penalty 0.1", "--method lasso --penalty 0.02 --weights w", "--method ridge --penalty 0.3",
    "--method ridge --penalty 2 --weights w")), "--y y --x x1 --x x1^2 --x g --x x1:g --method lasso --penalty 0.01"))
penalties <- c(0.5, 0.2, 0.1, 0.03, 0.01)
validated <- cv.glmnet(x, d$y, weights = d$w, lambda = penalties, foldid = rep(1:5, length.out = n), thresh = 1e-24, maxit = 1e8)

subsets <- summary(regsubsets(all_x, d, nvmax = 8))
best <- lapply(1:8, function(k) { terms <- names(which(subsets$which[k, -1])); fit <- lm(reformulate(terms, "y"), d)
  list(terms = I(terms), bic = BIC(fit), adj_r_squared = summary(fit)$adj.r.squared) })
full <- lm(y ~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + g + h + x1:g + x2:h, d)
stepped <- function(k) { fit <- step(full, scope = formula(full), k = k, trace = 0); I(attr(terms(fit), "term.labels")) }

large <- lm(y ~ x1 + x2 + x4 + x5, d)
write_json(list(coefficients = coefficients, groups = groups, predicted = predicted, means = means, penalised = penalised,
  validation = list(penalties = penalties, errors = validated$cvm, spreads = validated$cvsd),
  best = best, stepwise = list(aic = stepped(2), bic = stepped(log(n))),
  nested = list(classical = f_of(plain, large), clustered = wald(large, clustered(large), 4:5, 16)),
  bootstrap = list(rows = unname(sqrt(diag(vcovBS(plain, R = 20000)))),
    clusters = unname(sqrt(diag(vcovBS(plain, cluster = d$subject, R = 20000)))))),
  "analysis.json", digits = I(12), auto_unbox = TRUE)
