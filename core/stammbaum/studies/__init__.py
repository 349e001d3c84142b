"""Simulations and studies, declared once. Forms, commands and Python calls come from that."""

from stammbaum.studies import catalogue, simulations
from stammbaum.studies.declare import SIMULATIONS, STUDIES

__all__ = ["SIMULATIONS", "STUDIES", "catalogue", "simulations"]
