"""The Review view: the session library, a timeline, and the live 3D view and plots on one cursor."""

from pliant_app.console.review.view import ReviewView

__all__ = ["ReviewView"]
