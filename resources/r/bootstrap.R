# R draws other resamples than Slopewise does, so its errors agree only to a few percent.
bootstrap <- function(refit, d, units, resamples, seed) {
  set.seed(seed)
  rows <- split(seq_len(nrow(d)), units, drop = TRUE)
  count <- length(refit(d))
  one <- function() {
    estimates <- tryCatch(refit(d[unlist(sample(rows, replace = TRUE)), ]), error = function(e) NULL)
    if (length(estimates) == count) estimates else rep(NA, count)
  }
  na.omit(matrix(suppressWarnings(replicate(resamples, one())), ncol = count, byrow = TRUE))
}
