"""What surrounds the views and is always visible."""
