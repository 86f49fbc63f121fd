"""Measures clshim beside its peers."""
