"""Likelihood and Bayesian inference, on one engine."""
