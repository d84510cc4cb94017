"""Korean law as dated data (`parameters/`), and the pure functions that apply it.

A rule that the simulation needs on every path is written with arithmetic, `min`, `max` and conditional expressions
only. The same function then gives an exact answer on fractions and compiles into the kernel on floats.
"""

from gotgan.law.book import InForce, Law, MissingParameter, remembered

__all__ = ["InForce", "Law", "MissingParameter", "remembered"]
