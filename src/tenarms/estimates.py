"""An average over runs, with its standard error. An agent's estimates are another thing."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, repr=False, eq=False)
class Estimate:
    """A mean over runs and its standard error (NaN for one run): two numbers, or two arrays."""

    mean: Any
    stderr: Any

    @classmethod
    def of(cls, samples: Any) -> "Estimate":
        """From samples that have one entry, or one row, for each run."""
        samples = np.asarray(samples, dtype=float)
        mean, runs = samples.mean(axis=0), len(samples)
        variance = ((samples - mean) ** 2).sum(axis=0) / (runs - 1 or np.nan)
        return cls(mean, np.sqrt(variance / runs))

    @property
    def low(self) -> Any:
        """The lower end of the 95% interval."""
        return self.mean - 1.96 * self.stderr

    @property
    def high(self) -> Any:
        """The upper end of the 95% interval."""
        return self.mean + 1.96 * self.stderr

    def __getitem__(self, index: Any) -> "Estimate":
        """Part of a curve: `curve[10]` is step 11."""
        return Estimate(self.mean[index], self.stderr[index])

    def __format__(self, spec: str) -> str:
        if np.ndim(self.mean):
            return f"Estimate(mean={self.mean}, stderr={self.stderr})"
        # Enough decimals to show the error, unless it is only rounding.
        decimals = math.ceil(-math.log10(self.stderr)) if 1e-12 < self.stderr < 1e-3 else 3
        spec = spec or f".{decimals}f"
        error = "" if np.isnan(self.stderr) else f" ± {self.stderr:{spec}}"
        return f"{self.mean:{spec}}{error}"

    def __repr__(self) -> str:
        return format(self)
