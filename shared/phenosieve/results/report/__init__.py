"""`report.html`: one file that needs no network, and reads and prints without scripts."""

from phenosieve.results.report.render import render_report, report_template

__all__ = ["render_report", "report_template"]
