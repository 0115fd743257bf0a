"""Teleoperation from a WebXR headset. The page in `static` is built from `app/headset_page`."""
