"""Ridge and the lasso shrink the slopes, by a penalty on their size."""
