"""Each way of fitting a design has a file or a folder here."""
