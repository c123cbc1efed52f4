"""Show that the suite can fail: break the shipped solvers, and see that a claim notices."""
