"""The makers of programs for generate.py."""
