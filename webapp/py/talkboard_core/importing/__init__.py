"""Bringing over the boards of let-them-talk."""
