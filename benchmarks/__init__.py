"""Measurements. docs/performance.md, docs/strategy.md and CHANGELOG.md hold their results."""
