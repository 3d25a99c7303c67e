"""The workflows, the local stack and the cost model."""
