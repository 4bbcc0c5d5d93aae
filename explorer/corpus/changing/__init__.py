"""`robustness`: what the same text costs and loses in another form."""
