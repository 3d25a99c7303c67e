"""The ACMG/AMP criteria that can be computed, as points (Tavtigian et al. 2020) and a suggested class."""

from phenosieve.scoring.acmg.classification import classify

__all__ = ["classify"]
