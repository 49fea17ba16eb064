"""The accessibility check of one screen, in both themes."""

from rig.browser import axe_violations


def accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        violations = axe_violations(page)
        assert not violations, "\n".join(violations)
    page.emulate_media(reduced_motion="no-preference")
