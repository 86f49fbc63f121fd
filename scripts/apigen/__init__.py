"""Turns the API description in core/api into C++ tables."""
