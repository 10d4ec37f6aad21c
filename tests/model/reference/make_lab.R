# Makes lab.csv and lab.json, which has R's figures for uncertainties, curves, derived values and calibration.
# Run it in this folder, with the packages car, jsonlite, mcr and sandwich:
#   Rscript make_lab.R
suppressMessages({ library(car); library(jsonlite); library(mcr); library(sandwich) })
set.seed(14)
d <- data.frame(dose = rep(c(0, 0.5, 1, 2, 4, 8, 16, 32), 3), x = round(seq(1, 12, length.out = 24) + rnorm(24, 0, 0.2), 2))
d$sx <- round(runif(24, 0.1, 0.4), 2); d$sy <- round(runif(24, 0.03, 0.12), 3)
d$line <- round(1.5 + 0.4 * d$x + rnorm(24, 0, 0.15), 3)
d$fall <- round(0.7 + 5 * exp(-d$x / 3.5) + rnorm(24, 0, d$sy), 3)
d$signal <- round(0.3 + 2.2 * d$dose^1.4 / (3.7^1.4 + d$dose^1.4) + rnorm(24, 0, 0.05), 3)
write.csv(d, "lab.csv", row.names = FALSE, quote = FALSE)
n <- nrow(d)

table_of <- function(estimate, se, df) unname(cbind(estimate, se, estimate / se, 2 * pt(-abs(estimate / se), df),
  estimate - qt(0.975, df) * se, estimate + qt(0.975, df) * se))
chi <- function(value, df) list(chi_squared = value, reduced_chi_squared = value / df,
  chi_squared_p = pchisq(value, df, lower.tail = FALSE))
known <- function(fit) list(coefficients = table_of(coef(fit), sqrt(diag(summary(fit)$cov.unscaled)), Inf),
  metrics = chi(deviance(fit), df.residual(fit)))
usual <- function(fit, V = vcov(fit)) list(coefficients = table_of(coef(fit), sqrt(diag(V)), df.residual(fit)),
  metrics = list(residual_sd = sigma(fit), aic = AIC(fit), bic = BIC(fit), log_likelihood = c(logLik(fit))))
tight <- nls.control(tol = 1e-9, maxiter = 500, nDcentral = TRUE, minFactor = 1e-12, warnOnly = TRUE)
quietly <- suppressWarnings

decay <- deriv(~ c + a * exp(-x / tau), c("c", "a", "tau"), function(x, c, a, tau) NULL)
fit_decay <- function(rows, w = rep(1, nrow(rows))) quietly(nls(fall ~ decay(x, c, a, tau), cbind(rows, w),
  list(c = 1, a = 5, tau = 3), tight, weights = w))
plain <- fit_decay(d); weighted <- fit_decay(d, 1 / d$sy^2)
fixed <- quietly(nls(fall ~ 0.5 + a * exp(-x / tau), d, list(a = 5, tau = 3), tight))
dose_curve <- function(x, b) b[1] + (b[2] - b[1]) / (1 + (b[3] / x)^b[4])
four <- quietly(nls(signal ~ dose_curve(dose, c(bottom, top, EC50, hill)), d, list(bottom = 0.3, top = 2.5, EC50 = 4, hill = 1), tight))

# York's line is the least-squares fit in which each true x is a parameter too.
york <- function(x, y, sx, sy) {
  both <- c(x, y); w <- 1 / c(sx, sy)^2; start <- unname(coef(lm(y ~ x)))
  fit <- quietly(nls(both ~ c(true, a + b * true), start = list(a = start[1], b = start[2], true = x), weights = w, control = tight))
  list(coefficients = table_of(coef(fit)[1:2], sqrt(diag(summary(fit)$cov.unscaled))[1:2], Inf), metrics = chi(deviance(fit), n - 2))
}
# mcr's ratio is that of x to y.
deming <- function(ratio) {
  found <- getCoefficients(mcreg(d$x, d$line, error.ratio = 1 / ratio, method.reg = "Deming", method.ci = "jackknife"))
  list(coefficients = table_of(found[, "EST"], found[, "SE"], n - 2))
}

models <- list(
  "--y line --x x --sd sy" = known(lm(line ~ x, d, weights = 1 / sy^2)),
  "--y line --x x --sd sy --scale-errors" = usual(lm(line ~ x, d, weights = 1 / sy^2)),
  "--y line^2 --x x --sd sy" = known(lm(line^2 ~ x, d, weights = 1 / (2 * line * sy)^2)),
  "--y log(fall) --x x --degree 2 --sd sy" = known(lm(log(fall) ~ x + I(x^2), d, weights = (fall / sy)^2)),
  "--y log10(fall) --x x --sd sy" = known(lm(log10(fall) ~ x, d, weights = (fall * log(10) / sy)^2)),
  "--y 1/fall --x x --sd sy" = known(lm(1 / fall ~ x, d, weights = (fall^2 / sy)^2)),
  "--y line --x x --sd sy --x-sd sx" = york(d$x, d$line, d$sx, d$sy),
  "--y line^2 --x x^2 --sd sy --x-sd sx" = york(d$x^2, d$line^2, 2 * d$x * d$sx, 2 * d$line * d$sy),
  "--y fall --x log(x) --sd sy --x-sd sx" = york(log(d$x), d$fall, d$sx / d$x, d$sy),
  "--y line --x x --method deming" = deming(1),
  "--y line --x x --method deming --ratio 0.04" = deming(0.04),
  "--y fall --x x --curve decay" = usual(plain),
  "--y fall --x x --curve decay --weights 1/sy^2" = usual(weighted),
  "--y fall --x x --curve decay --sd sy" = known(weighted),
  "--y fall --x x --curve decay --robust HC0" = usual(plain, sandwich(plain)),
  "--y signal --x dose --curve 4pl" = usual(four)
)

line <- lm(line ~ x, d)
derived <- function(fit, formula, names, V = vcov(fit), df = df.residual(fit)) {
  found <- deltaMethod(setNames(coef(fit), names), formula, V)
  table_of(found$Estimate, found$SE, df)[1, ]
}
by_sd <- lm(line^2 ~ x, d, weights = 1 / (2 * line * sy)^2)
pi_text <- sprintf("%.17g", pi)
derivations <- list(
  "--y line --x x --derive r=-intercept/slope" = derived(line, "-a/b", c("a", "b")),
  "--y line --x x --derive r=slope-0.4" = derived(line, "b - 0.4", c("a", "b")),
  "--y line --x x --robust HC3 --derive r=ln(intercept)*[x]" = derived(line, "log(a) * b", c("a", "b"), vcovHC(line, "HC3")),
  "--y line^2 --x x --sd sy --derive r=4*pi^2/slope" = derived(by_sd, sprintf("4 * %s^2 / b", pi_text), c("a", "b"), summary(by_sd)$cov.unscaled, Inf),
  "--y fall --x x --curve decay --derive r=(a+c)*tau*ln(2)" = derived(plain, "(a + c0) * tau * log(2)", c("c0", "a", "tau"))
)

# An unknown is a function of the estimates and of its mean reading, so the delta method gives its error.
unknown <- function(fit, curve, readings, range) {
  x_of <- function(p) uniroot(function(x) curve(x, p[-1]) - p[1], range, tol = 1e-15)$root
  at <- unname(c(mean(readings), coef(fit)))
  slopes <- sapply(seq_along(at), function(i) {
    h <- replace(0 * at, i, 1e-5 * at[i]); (x_of(at + h) - x_of(at - h)) / (2 * h[i])
  })
  se <- sqrt(slopes[1]^2 * sigma(fit)^2 / length(readings) + c(slopes[-1] %*% vcov(fit) %*% slopes[-1]))
  c(x_of(at), se, x_of(at) + c(-1, 1) * qt(0.975, df.residual(fit)) * se)
}
calibrations <- list(
  "--y signal --x dose --curve 4pl" = unknown(four, dose_curve, c(1.9, 2), c(0.1, 32)),
  "--y fall --x x --curve decay" = unknown(plain, function(x, b) c(decay(x, b[1], b[2], b[3])), c(1.9, 2), c(1, 12)),
  "--y line --x x --degree 2" = unknown(lm(line ~ x + I(x^2), d), function(x, b) sum(b * x^(0:2)), c(1.9, 2), c(0, 12)),
  "--y log(fall) --x log(x)" = unknown(lm(log(fall) ~ log(x), d), function(x, b) b[1] + b[2] * log(x), log(c(1.9, 2)), c(1, 12))
)
limit <- function(sd) uniroot(function(x) dose_curve(x, coef(four)) - coef(four)[1] - 3.3 * sd, c(0, 32), tol = 1e-15)$root

lack <- function(fit, w = rep(1, n)) {
  pure <- lm(signal ~ factor(dose), d, weights = w); df <- df.residual(fit) - df.residual(pure)
  f <- (deviance(fit) - deviance(pure)) / df / sigma(pure)^2
  list(f = f, p = pf(f, df, df.residual(pure), lower.tail = FALSE))
}
slopes <- attr(do.call(decay, c(list(d$x), coef(plain))), "gradient")
tangent <- lm(residuals(plain) ~ slopes - 1)
reach <- function(extra) qt(0.975, n - 3) * sqrt(rowSums(slopes %*% vcov(plain) * slopes) + extra)
missed <- sapply(seq_len(n), function(i) d$fall[i] - c(predict(fit_decay(d[-i, ]), d[i, ])))

write_json(list(
  models = models, derived = derivations, unknowns = calibrations,
  limits = list(residual = limit(sigma(four)), intercept = limit(sqrt(vcov(four)[1, 1])), blanks = limit(sd(d$signal[d$dose == 0]))),
  lack_of_fit = list("--curve 4pl" = lack(four), "--degree 2 --weights sx" = lack(lm(signal ~ dose + I(dose^2), d, weights = sx), d$sx)),
  decay = list(fitted = c(fitted(plain)), confidence = reach(0), prediction = reach(sigma(plain)^2),
    leverage = unname(hatvalues(tangent)), studentised = unname(rstudent(tangent)), cooks_distance = unname(cooks.distance(tangent)),
    leave_one_out = mean(missed^2), r_squared = 1 - deviance(plain) / sum((d$fall - mean(d$fall))^2)),
  fixed = list(coefficients = usual(fixed)$coefficients, f = anova(fixed, plain)$`F value`[2])
), "lab.json", digits = I(15), auto_unbox = TRUE)
