"""The Unitree H1-2, over its DDS topics."""
